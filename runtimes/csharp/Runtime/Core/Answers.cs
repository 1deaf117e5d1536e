namespace BodyLanguage
{
    /// <summary>What is said about one person at one model frame.</summary>
    public struct Reading
    {
        public string Actor;

        /// <summary>The frame's time, in seconds.</summary>
        public double Time;

        /// <summary>The probability of the attitude's last value, such as "high".</summary>
        public float Probability;

        /// <summary>
        /// The commonest answer of the last half second, or "" if the head is lost.
        /// </summary>
        public string Value;

        /// <summary>The mean of the probability over the last five seconds.</summary>
        public float Average;
    }

    /// <summary>A gesture that was detected. Its time is when it happened.</summary>
    public struct Gesture
    {
        public string Actor, Name;
        public double Time;
        public float Probability;
    }

    /// <summary>A person's new level on a scale.</summary>
    public struct LevelChange
    {
        public string Actor;
        public double Time;
        public float Level;
    }

    /// <summary>A person's new points in a score.</summary>
    public struct ScoreChange
    {
        public string Actor, Name;
        public double Time;
        public float Points;
    }

    /// <summary>A trigger that has fired for a person, or has been released.</summary>
    public struct TriggerChange
    {
        public string Actor, Name;
        public double Time;
    }

    /// <summary>Where the character looks.</summary>
    public struct Gaze
    {
        /// <summary>The person whom it looks at, or "" while it idles.</summary>
        public string Target;
        public double Time;

        /// <summary>It is "idle", "attending", "sharing" or "glancing".</summary>
        public string Reason;

        /// <summary>
        /// Degrees from the way that the character faces, to its left and upwards.
        /// </summary>
        public float EyeYaw, EyePitch, HeadYaw, HeadPitch, BodyYaw;
    }
}
