using System;
using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>What a taught character now does in one class of behaviour.</summary>
    public struct BehaviourChange
    {
        /// <summary>The class of behaviour, such as "head".</summary>
        public string Name;

        /// <summary>What the character does in that class.</summary>
        public string Choice;

        /// <summary>The name of its animation clip, or "".</summary>
        public string Clip;
    }

    /// <summary>
    /// Plays a character that was taught on the Teach page. It picks one of the best actions for
    /// the situation every few seconds, as Perform does.
    /// </summary>
    public sealed class Policy
    {
        const int Version = 1;

        readonly double stepSeconds;
        readonly List<string> classes = new List<string>();
        readonly List<string[]> choices = new List<string[]>();
        readonly Dictionary<string, string> behaviours = new Dictionary<string, string>();

        /// <summary>The index of the present choice in each class of situation.</summary>
        readonly int[] situation;

        /// <summary>The best actions for each situation, by `SituationIndex`.</summary>
        readonly BehaviourChange[][][] actions;
        double chosenAt = double.PositiveInfinity;

        Policy(Json file)
        {
            stepSeconds = file["step_seconds"].Number;
            var situations = new Dictionary<string, IReadOnlyList<string>>();
            double count = 1;
            foreach (var state in file["states"].Members)
            {
                string[] own = state.Value.Texts();
                classes.Add(state.Key);
                choices.Add(own);
                situations[state.Key] = Array.AsReadOnly(own);
                count *= own.Length;
            }
            Situations = situations;
            List<Json> rows = file["policy"].Items;
            if (!(stepSeconds > 0) || count == 0 || rows.Count != count)
                throw Json.Expected("a row");
            situation = new int[classes.Count];
            actions = new BehaviourChange[rows.Count][][];
            foreach (Json row in rows)
            {
                for (int n = 0; n < situation.Length; n++)
                    situation[n] = Array.IndexOf(choices[n], row["state"][classes[n]].Text);
                if (Array.IndexOf(situation, -1) >= 0) throw Json.Expected("a known situation");
                actions[SituationIndex()] = row["actions"].Each(x => ReadAction(x, file));
            }
            if (Array.Exists(actions, best => best == null || best.Length == 0))
                throw Json.Expected("an action");
            Array.Clear(situation, 0, situation.Length);
        }

        /// <summary>It is raised for each behaviour that changes.</summary>
        public event Action<BehaviourChange> BehaviourChanged;

        /// <summary>The choices of each class of situation. Each starts at its first.</summary>
        public IReadOnlyDictionary<string, IReadOnlyList<string>> Situations { get; }

        /// <summary>Gives the number from 0 to 1 with which an action is picked.</summary>
        public Func<double> Random { get; set; } =
            // A seed from the clock would make characters that start together move alike.
            new Random(Guid.NewGuid().GetHashCode()).NextDouble;

        /// <summary>Return the policy of an exported character.</summary>
        /// <param name="text">The content of a .json file in characters/.</param>
        /// <exception cref="FormatException">The file is damaged, or too new.</exception>
        public static Policy FromJson(string text)
        {
            Json file;
            try
            {
                file = JsonReader.Parse(text);
                if (file["format"].Number <= Version) return new Policy(file);
            }
            catch (FormatException cause)
            {
                throw new FormatException(
                    "This is not a taught character's file, or it is damaged. Export it again.",
                    cause);
            }
            throw ModelFile.Newer("character", file["format"], Version);
        }

        /// <summary>Say what the situation is in one class, from the next action on.</summary>
        /// <param name="name">A class of situation, such as "distance".</param>
        /// <param name="choice">One of its choices.</param>
        public void SetSituation(string name, string choice)
        {
            int index = classes.IndexOf(name);
            if (index < 0)
            {
                throw new ArgumentException(
                    $"There is no class of situation called {name}. " +
                    $"There are {string.Join(", ", classes)}.");
            }
            int chosen = Array.IndexOf(choices[index], choice);
            if (chosen < 0)
            {
                throw new ArgumentException(
                    $"{name} has no choice {choice}. It has {string.Join(", ", choices[index])}.");
            }
            situation[index] = chosen;
        }

        /// <summary>Return what the character does in a class such as "head", or "".</summary>
        public string Behaviour(string name) =>
            behaviours.TryGetValue(name, out string choice) ? choice : "";

        /// <summary>Choose again if the last action has had its time.</summary>
        /// <param name="time">The game's time, in seconds.</param>
        public void Advance(double time)
        {
            PoseReceiver.CheckTime(time);
            if (time >= chosenAt && time - chosenAt < stepSeconds) return;
            chosenAt = time;
            Choose();
        }

        /// <summary>Pick an action for the situation now.</summary>
        public void Choose()
        {
            BehaviourChange[][] best = actions[SituationIndex()];
            int picked = Math.Max(0, Math.Min((int)(Random() * best.Length), best.Length - 1));
            foreach (BehaviourChange change in best[picked])
            {
                if (Behaviour(change.Name) == change.Choice) continue;
                behaviours[change.Name] = change.Choice;
                BehaviourChanged?.Invoke(change);
            }
        }

        int SituationIndex()
        {
            int index = 0;
            for (int n = 0; n < situation.Length; n++)
                index = index * choices[n].Length + situation[n];
            return index;
        }

        /// <summary>An action has one of the file's choices for each class of behaviour.</summary>
        static BehaviourChange[] ReadAction(Json action, Json file) =>
            file["actions"].Members.ConvertAll(known =>
            {
                string choice = action[known.Key].Text;
                if (!known.Value.Items.Exists(one => one.IsText(choice)))
                    throw Json.Expected("a known behaviour");
                Json clip = file["clips"][known.Key][choice];
                return new BehaviourChange
                {
                    Name = known.Key, Choice = choice, Clip = clip.IsNull ? "" : clip.Text,
                };
            }).ToArray();
    }
}
