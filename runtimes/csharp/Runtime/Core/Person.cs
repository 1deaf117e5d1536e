using System;

namespace BodyLanguage
{
    /// <summary>What a detector keeps for one person.</summary>
    internal sealed class Person
    {
        public readonly string Name;
        public readonly ProgramState State;
        public readonly ActorPoses Poses;
        public readonly Track Speaking;
        public readonly double[] Probabilities;

        /// <summary>The number of their first model frame.</summary>
        public long FirstFrame = long.MaxValue;

        /// <summary>Whether anything of theirs was set since the last moment.</summary>
        public bool IsMentioned;
        public double LastMentioned = Clock.Never;
        public bool IsForgotten;

        /// <summary>
        /// Their score for the character's gaze, or NaN while their head is lost.
        /// </summary>
        public double Engagement = double.NaN;

        public Person(string name, ModelFile file)
        {
            Name = name;
            State = file.Program.FreshState();
            Poses = new ActorPoses(Array.FindAll(file.Inputs, x => x.Role != InputRole.Character));
            Speaking = Poses.UseChannel("speaking");
            Probabilities = new double[file.Values.Length];
        }

        /// <summary>Forget their earlier moments, and start at this model frame.</summary>
        public void Restart(long frame)
        {
            FirstFrame = frame;
            Engagement = double.NaN;
            State.Clear();
            Poses.Restart();
            Array.Clear(Probabilities, 0, Probabilities.Length);
        }

        /// <summary>Return the one of `people` who has this name, or null.</summary>
        public static Person Named(string name, Person[] people)
        {
            foreach (Person person in people)
            {
                if (person.Name == name) return person;
            }
            return null;
        }
    }
}
