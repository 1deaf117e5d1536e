using System;
using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>
    /// A receiver of poses that keeps the latest answers about each person, and raises events.
    /// Its numbers are 0 for someone whom it does not know.
    /// </summary>
    public abstract class AnswerSource : PoseReceiver
    {
        sealed class Latest
        {
            public Reading Reading;
            public double Level;
            public readonly NamedNumbers Scores = new NamedNumbers();
            public readonly NamedNumbers TriggersOn = new NamedNumbers();
        }

        readonly List<Latest> answers = new List<Latest>();
        readonly Stack<Latest> spare = new Stack<Latest>();

        /// <summary>It is raised for each person at each model frame.</summary>
        public event Action<Reading> ReadingTaken;
        public event Action<Reading> ValueChanged;
        public event Action<Gesture> GestureDetected;
        public event Action<LevelChange> LevelChanged;
        public event Action<ScoreChange> ScoreChanged;
        public event Action<TriggerChange> TriggerFired;
        public event Action<TriggerChange> TriggerReleased;

        /// <summary>It is raised at each model frame, once the character has a place.</summary>
        public event Action<Gaze> GazeUpdated;

        /// <summary>Where the character looks, or null until that is known.</summary>
        public Gaze? Gaze { get; private set; }

        /// <summary>Return the latest probability of the attitude's last value.</summary>
        public float Probability(string actor = Names.User) =>
            Find(actor)?.Reading.Probability ?? 0;

        /// <summary>
        /// Return the last half second's commonest answer, or "" for a lost head.
        /// </summary>
        public string Value(string actor = Names.User) => Find(actor)?.Reading.Value ?? "";

        /// <summary>Return the mean of the probability over the last five seconds.</summary>
        public float Average(string actor = Names.User) => Find(actor)?.Reading.Average ?? 0;

        /// <summary>For a model of a scale, return the graded level.</summary>
        public float Level(string actor = Names.User) => (float)(Find(actor)?.Level ?? 0);

        /// <summary>Return the points of the score with this name.</summary>
        public float Score(string actor, string name) =>
            (float)(Find(actor)?.Scores.Get(name, 0) ?? 0);

        /// <summary>Return whether this trigger has fired, and is not yet released.</summary>
        public bool IsOn(string actor, string name) => Find(actor)?.TriggersOn.Has(name) ?? false;

        /// <summary>Drop a person who has left, and release their triggers.</summary>
        public abstract void Forget(string actor);

        internal void ReportReading(Reading reading)
        {
            Latest latest = LatestOf(reading.Actor);
            bool hasChanged = reading.Value != latest.Reading.Value;
            latest.Reading = reading;
            ReadingTaken?.Invoke(reading);
            if (hasChanged) ValueChanged?.Invoke(reading);
        }

        internal void ReportGesture(string actor, double time, string name, double probability) =>
            GestureDetected?.Invoke(new Gesture
            {
                Actor = actor, Time = time, Name = name, Probability = (float)probability,
            });

        internal void ReportLevel(string actor, double time, double level)
        {
            Latest latest = LatestOf(actor);
            if (latest.Level == level) return;
            latest.Level = level;
            LevelChanged?.Invoke(
                new LevelChange { Actor = actor, Time = time, Level = (float)level });
        }

        internal void ReportScore(string actor, double time, string name, double points)
        {
            NamedNumbers scores = LatestOf(actor).Scores;
            if (scores.Get(name, double.NaN) == points) return;
            scores.Set(name, points);
            ScoreChanged?.Invoke(new ScoreChange
            {
                Actor = actor, Time = time, Name = name, Points = (float)points,
            });
        }

        internal void ReportTrigger(string actor, double time, string name)
        {
            LatestOf(actor).TriggersOn.Set(name, time);
            TriggerFired?.Invoke(new TriggerChange { Actor = actor, Time = time, Name = name });
        }

        internal void ReportRelease(string actor, double time, string name)
        {
            if (Find(actor)?.TriggersOn.Remove(name) ?? false) RaiseRelease(actor, time, name);
        }

        internal void ReportGaze(Gaze gaze)
        {
            Gaze = gaze;
            GazeUpdated?.Invoke(gaze);
        }

        /// <summary>Drop a person's answers, and release their triggers.</summary>
        internal void DropAnswers(string actor)
        {
            Latest latest = Find(actor);
            if (latest == null) return;
            answers.Remove(latest);
            for (int n = 0; n < latest.TriggersOn.Count; n++)
                RaiseRelease(actor, latest.Reading.Time, latest.TriggersOn.NameAt(n));
            spare.Push(latest);
        }

        internal void DropAllAnswers()
        {
            while (answers.Count > 0) DropAnswers(answers[0].Reading.Actor);
            Gaze = null;
        }

        void RaiseRelease(string actor, double time, string name) =>
            TriggerReleased?.Invoke(new TriggerChange { Actor = actor, Time = time, Name = name });

        Latest Find(string actor)
        {
            for (int n = 0; n < answers.Count; n++)
            {
                if (answers[n].Reading.Actor == actor) return answers[n];
            }
            return null;
        }

        Latest LatestOf(string actor)
        {
            Latest latest = Find(actor);
            if (latest != null) return latest;
            latest = spare.Count > 0 ? spare.Pop() : new Latest();
            latest.Reading = new Reading { Actor = actor, Value = "" };
            latest.Level = 0;
            latest.Scores.Clear();
            latest.TriggersOn.Clear();
            answers.Add(latest);
            return latest;
        }
    }
}
