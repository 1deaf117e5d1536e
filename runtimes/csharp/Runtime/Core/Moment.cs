using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>A part or a channel of one actor, as a recorder or a live link writes it.</summary>
    internal sealed class MomentEntry
    {
        public readonly float[] Numbers = new float[7];
        public string Actor, Name;

        /// <summary>
        /// It is 7 for a pose, 3 for a position, 1 for a channel and 0 if unknown.
        /// </summary>
        public int Count;
    }

    /// <summary>Gathers what was set since the last moment, on a clock that always rises.</summary>
    internal sealed class Moment
    {
        /// <summary>Moments that follow one another more closely are thinned out.</summary>
        const double ShortestStep = 1.0 / 130;

        /// <summary>After the game's clock restarts, the moments go on this much later.</summary>
        const double RestartGap = 2;

        /// <summary>The actors of whom anything was set, with the character first.</summary>
        public readonly List<string> Actors = new List<string>();
        public readonly List<MomentEntry> Entries = new List<MomentEntry>();

        /// <summary>The seconds from the first moment to the latest.</summary>
        public double Time = Clock.Never;

        /// <summary>The game's time minus `Time`.</summary>
        public double Offset;

        readonly Dictionary<string, KeyValuePair<string, string>> splitKeys =
            new Dictionary<string, KeyValuePair<string, string>>();
        readonly Stack<MomentEntry> spare = new Stack<MomentEntry>();

        public void SetPart(
            string key, float px, float py, float pz, float qx, float qy, float qz, float qw)
        {
            MomentEntry entry = EntryOf(key);
            double length = PoseReceiver.Length(qx, qy, qz, qw);
            entry.Count = PoseReceiver.IsRotation(length) ? 7 : 3;
            if (!PoseReceiver.IsTracked(px, py, pz, length)) entry.Count = 0;
            float[] numbers = entry.Numbers;
            numbers[0] = px;
            numbers[1] = py;
            numbers[2] = pz;
            numbers[3] = qx;
            numbers[4] = qy;
            numbers[5] = qz;
            numbers[6] = qw;
        }

        public void SetChannel(string key, float value)
        {
            MomentEntry entry = EntryOf(key);
            if (!PoseReceiver.IsKnown(value)) return;
            entry.Numbers[0] = value;
            entry.Count = 1;
        }

        /// <summary>
        /// End the moment, and return whether it is to be written and then cleared. If it comes too
        /// soon, its parts are dropped and its channels wait.
        /// </summary>
        public bool End(double gameTime)
        {
            PoseReceiver.CheckTime(gameTime);
            if (Time == Clock.Never) Offset = gameTime;
            double step = gameTime - Offset - Time;
            if (step < -PoseReceiver.RestartSeconds)
            {
                Offset = gameTime - Time - RestartGap;
            }
            else if (step < ShortestStep)
            {
                foreach (MomentEntry entry in Entries)
                {
                    if (entry.Count > 1) entry.Count = 0;
                }
                return false;
            }
            Time = gameTime - Offset;
            return true;
        }

        public void Clear()
        {
            foreach (MomentEntry entry in Entries) spare.Push(entry);
            Entries.Clear();
            Actors.Clear();
        }

        MomentEntry EntryOf(string key)
        {
            if (!splitKeys.TryGetValue(key, out KeyValuePair<string, string> split))
            {
                Names.Split(key, out string who, out string what);
                split = Names.Remember(splitKeys, key, new KeyValuePair<string, string>(who, what));
            }
            string actor = split.Key, name = split.Value;
            foreach (MomentEntry known in Entries)
            {
                if (known.Name == name && known.Actor == actor) return known;
            }
            if (!Actors.Contains(actor))
                Actors.Insert(actor == Names.Character ? 0 : Actors.Count, actor);
            MomentEntry entry = spare.Count > 0 ? spare.Pop() : new MomentEntry();
            entry.Actor = actor;
            entry.Name = name;
            entry.Count = 0;
            Entries.Add(entry);
            return entry;
        }
    }
}
