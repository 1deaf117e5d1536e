using System;
using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>
    /// Runs an exported model on a game's poses, for up to 32 people. It takes poses at any frame
    /// rate, and answers at each of the model's frames, which are counted from the first time
    /// given. Every actor but "character" is a person.
    /// </summary>
    /// <example><code>
    /// var detector = Detector.FromJson(text);
    /// detector.TriggerFired += trigger => Greet(trigger.Actor);
    /// detector.SetPart("user.head", 0, 1.6f, 0, 0, 0, 0, 1);
    /// detector.Advance(seconds);
    /// </code></example>
    public sealed class Detector : AnswerSource
    {
        /// <summary>What a key stands for. The person is null if it is the character's.</summary>
        sealed class Destination
        {
            public Person Person;
            public Part Part;
            public Track[] Tracks;
        }

        const int MaxPeople = 32;
        const string Nearest = "nearest";
        const double LatestReportSeconds = 0.999;

        readonly ModelFile file;
        readonly Clock clock;
        readonly Character character;
        readonly Dictionary<string, Destination> parts = new Dictionary<string, Destination>();
        readonly Dictionary<string, Destination> channels = new Dictionary<string, Destination>();
        readonly Dictionary<Track, float> channelsFromListeners = new Dictionary<Track, float>();
        readonly double[] twoHeads = new double[6];

        // A listener may add or forget someone, so this array is replaced and never changed.
        Person[] people = new Person[0];
        bool mustRestart = true, isAdvancing;
        double origin;
        long nextFrame;

        internal Detector(ModelFile file)
        {
            this.file = file;
            clock = new Clock(file.Rate);
            character = new Character(file);
            Values = Array.AsReadOnly(file.Values);
        }

        /// <summary>The attitude that the model detects.</summary>
        public string Attitude => file.Attitude;

        /// <summary>The attitude's values, such as "low" and "high".</summary>
        public IReadOnlyList<string> Values { get; }

        /// <summary>The model's frames a second.</summary>
        public double Rate => file.Rate;

        /// <summary>The name of the axes in which it takes poses.</summary>
        public string Axes => file.Axes;

        /// <summary>How the character chooses whom to look at. A game may change it.</summary>
        public GazeStyle GazeStyle => file.Gaze;

        /// <summary>A person of whom nothing is set for this many seconds is forgotten.</summary>
        public double ForgetAfter { get; set; } = 600;

        /// <summary>Return a detector for an exported model.</summary>
        /// <param name="text">The content of detector.json.</param>
        /// <exception cref="FormatException">The file is damaged, or too new.</exception>
        public static Detector FromJson(string text) =>
            new Detector(ModelFile.From(ModelFile.Parse(text)));

        public override void SetPart(
            string key, float px, float py, float pz, float qx, float qy, float qz, float qw)
        {
            if (!parts.TryGetValue(key, out Destination to)) to = Find(key, parts);
            if (to.Person != null) to.Person.IsMentioned = true;
            to.Part?.Set(px, py, pz, qx, qy, qz, qw);
        }

        /// <summary>What a listener sets belongs to the next moment.</summary>
        public override void SetChannel(string key, float value)
        {
            if (!channels.TryGetValue(key, out Destination to)) to = Find(key, channels);
            if (to.Person != null) to.Person.IsMentioned = true;
            if (!IsKnown(value)) return;
            foreach (Track track in to.Tracks)
            {
                if (isAdvancing) channelsFromListeners[track] = value;
                else track.Set(value);
            }
        }

        /// <summary>The actor is untracked for a model frame, so the jump is no movement.</summary>
        public override void Recentre(string actor)
        {
            if (actor == Names.Character) character.Poses.Recentre(clock.Now);
            else Person.Named(actor, people)?.Poses.Recentre(clock.Now);
        }

        /// <summary>End the moment. If the time goes back by over 1 s, all start afresh.</summary>
        public override void Advance(double time)
        {
            CheckTime(time);
            if (mustRestart || time < clock.Now - RestartSeconds) Restart(time);
            if (time <= clock.Now)
            {
                character.Poses.IgnoreParts();
                foreach (Person person in people) person.Poses.IgnoreParts();
                return;
            }
            if (time - clock.Now >= ForgetAfter) nextFrame = FirstFrameFrom(time);
            clock.Tick(time);
            isAdvancing = true;
            try
            {
                UpdatePeople(time);
                character.Observe(time, people);
                RunFrames(people);
            }
            finally
            {
                EndMoment(time);
            }
        }

        /// <summary>Return the latest probability of one of the attitude's `Values`.</summary>
        public float ProbabilityOf(string actor, string value)
        {
            Person person = Person.Named(actor, people);
            int index = Array.IndexOf(file.Values, value);
            return person == null || index < 0 ? 0 : (float)person.Probabilities[index];
        }

        public override void Forget(string actor)
        {
            Person person = Person.Named(actor, people);
            if (person == null) return;
            person.IsForgotten = true;
            person.Engagement = double.NaN;
            var others = new List<Person>(people);
            others.Remove(person);
            people = others.ToArray();
            parts.Clear();
            channels.Clear();
            DropAnswers(actor);
        }

        /// <summary>Forget everyone, and count model frames from the next time given.</summary>
        public void Reset()
        {
            mustRestart = true;
            foreach (Person person in people) Forget(person.Name);
            DropAllAnswers();
        }

        Destination Find(string key, Dictionary<string, Destination> cache)
        {
            Names.Split(key, out string actor, out string name);
            var found = new Destination { Person = actor == Names.Character ? null : Admit(actor) };
            ActorPoses poses = found.Person?.Poses ?? character.Poses;
            if (cache == parts) found.Part = poses.FindPart(name);
            else found.Tracks = poses.FindChannel(name);
            return Names.Remember(cache, key, found);
        }

        /// <summary>Return the person with this name, who is followed from now on.</summary>
        Person Admit(string actor)
        {
            Person person = Person.Named(actor, people);
            if (person != null) return person;
            if (people.Length >= MaxPeople)
            {
                throw new InvalidOperationException(
                    $"A detector follows up to {MaxPeople} people. Call Forget when one leaves.");
            }
            Array.Resize(ref people, people.Length + 1);
            return people[people.Length - 1] = new Person(actor, file);
        }

        /// <param name="time">The time from which model frames are counted.</param>
        void Restart(double time)
        {
            mustRestart = false;
            origin = time;
            clock.Restart();
            character.Restart();
            foreach (Person person in people) person.LastMentioned = Clock.Never;
        }

        /// <summary>
        /// Start those who are new or were long absent, and forget those who still are.
        /// </summary>
        void UpdatePeople(double time)
        {
            foreach (Person person in people)
            {
                bool isStale = time - person.LastMentioned >= ForgetAfter;
                if (isStale && !person.IsMentioned) Forget(person.Name);
                if (!person.IsMentioned) continue;
                person.IsMentioned = false;
                person.LastMentioned = time;
                if (isStale)
                {
                    person.Restart(FirstFrameFrom(time));
                    DropAnswers(person.Name);
                }
                person.Poses.HoldHeight();
            }
        }

        /// <summary>Return the number of the first model frame at or after a time.</summary>
        long FirstFrameFrom(double time) =>
            (long)Math.Floor((time - origin - Clock.Tolerance) * file.Rate) + 1;

        /// <summary>
        /// Run every model frame that the latest moment completes, and then gaze.
        /// </summary>
        void RunFrames(Person[] present)
        {
            long end = (long)((clock.Now - origin + Clock.Tolerance) * file.Rate) + 1;
            bool hasFrames = nextFrame < end, areSignalsHeld = false;
            while (nextFrame < end)
            {
                long frame = nextFrame++;
                clock.FrameTime = origin + frame / file.Rate;
                areSignalsHeld = clock.IsOnMoment;
                if (areSignalsHeld) HoldSignals(present);
                foreach (Person person in present)
                {
                    if (frame >= person.FirstFrame && !person.IsForgotten) RunFrame(person, frame);
                }
            }
            if (!areSignalsHeld) HoldSignals(present);
            if (hasFrames && character.Look(clock.FrameTime, present, file.Gaze, out Gaze gaze))
                ReportGaze(gaze);
        }

        static void HoldSignals(Person[] present)
        {
            foreach (Person person in present) person.Poses.HoldSignals();
        }

        void EndMoment(double time)
        {
            isAdvancing = false;
            character.Poses.EndMoment(time);
            foreach (Person person in people) person.Poses.EndMoment(time);
            if (channelsFromListeners.Count == 0) return;
            foreach (var waiting in channelsFromListeners) waiting.Key.Set(waiting.Value);
            channelsFromListeners.Clear();
        }

        void RunFrame(Person person, long frame)
        {
            double[] inputs = file.Program.Inputs;
            Array.Clear(inputs, 0, inputs.Length);
            person.Poses.Write(InputRole.User, clock, inputs);
            character.Poses.Write(InputRole.Character, clock, inputs);
            if (file.Partner != "")
                PartnerOf(person)?.Poses.Write(InputRole.Partner, clock, inputs);
            file.Program.Run(person.State);
            Report(person, frame);
        }

        /// <summary>Return the named partner, or else the nearest other person, or null.</summary>
        Person PartnerOf(Person person)
        {
            if (file.Partner != person.Name)
            {
                Person named = Person.Named(file.Partner, people);
                if (named != null || file.Partner != Nearest) return named;
            }
            if (people.Length == 2) return people[people[0] == person ? 1 : 0];
            double[] heads = twoHeads;
            if (!person.Poses.SamplePosition(person.Poses.Head, clock, heads, 0)) return null;
            Person nearest = null;
            double shortest = double.PositiveInfinity;
            foreach (Person other in people)
            {
                ActorPoses poses = other.Poses;
                if (other == person || !poses.SamplePosition(poses.Head, clock, heads, 3)) continue;
                double distance = Length(heads[3] - heads[0], 0, heads[5] - heads[2], 0);
                if (distance >= shortest) continue;
                nearest = other;
                shortest = distance;
            }
            return nearest;
        }

        /// <summary>Report what the program has left in the registers.</summary>
        void Report(Person person, long frame)
        {
            string actor = person.Name;
            double time = clock.FrameTime, index = file.Value.Value;
            double[] probabilities = person.Probabilities;
            ModelProgram.Store(file.Probabilities, probabilities);
            string value = index >= 0 && index < file.Values.Length ? file.Values[(int)index] : "";
            person.Engagement = value != "" ? file.Engagement.Value : double.NaN;
            ReportReading(new Reading
            {
                Actor = actor,
                Time = time,
                Probability = (float)probabilities[probabilities.Length - 1],
                Value = value,
                Average = (float)file.Average.Value,
            });
            if (file.Event.Value > 0 && !person.IsForgotten)
            {
                double peak = origin + Math.Max(frame - file.EventDelay, 0) / file.Rate;
                double happened = Math.Max(peak, clock.Now - LatestReportSeconds);
                ReportGesture(actor, happened, value, file.Event.Value);
            }
            if (file.IsScale && !person.IsForgotten) ReportLevel(actor, time, file.Level.Value);
            foreach (ModelRule score in file.Scores)
            {
                if (!person.IsForgotten) ReportScore(actor, time, score.Name, score.Points.Value);
            }
            foreach (ModelRule trigger in file.Triggers)
            {
                if (trigger.Released.Value != 0) ReportRelease(actor, time, trigger.Name);
            }
            foreach (ModelRule trigger in file.Triggers)
            {
                if (trigger.Fired.Value != 0 && !person.IsForgotten)
                    ReportTrigger(actor, time, trigger.Name);
            }
        }
    }
}
