using System;

namespace BodyLanguage
{
    /// <summary>
    /// Takes each moment's poses and channels, in the world's frame, and then the moment's time.
    /// A detector, a recorder and a live link all do. Use each from one thread at a time.
    /// </summary>
    public abstract class PoseReceiver
    {
        /// <summary>A number beyond this counts as unknown, as NaN does.</summary>
        internal const double Largest = 1e9;

        /// <summary>If the time goes back by more seconds, the clock has started again.</summary>
        internal const double RestartSeconds = 1;

        readonly KeyJoiner textKeys = new KeyJoiner("=");
        readonly KeyJoiner eventKeys = new KeyJoiner("." + Names.EventPrefix);

        /// <summary>
        /// Give a part's position and quaternion at this moment. A part that is not set, or is NaN,
        /// is not tracked. For a position alone, give a quaternion of zeros.
        /// </summary>
        /// <param name="key">The actor and the part, such as "user.head".</param>
        public abstract void SetPart(
            string key, float px, float py, float pz, float qx, float qy, float qz, float qw);

        /// <summary>Give a channel's value at this moment.</summary>
        /// <param name="key">The actor and the channel, such as "user.trigger".</param>
        public abstract void SetChannel(string key, float value);

        /// <summary>Say that an actor's poses are about to jump, as in a teleport.</summary>
        public abstract void Recentre(string actor);

        /// <summary>
        /// End the moment. If the time has not risen, as in a pause, its parts are ignored, and its
        /// channels and events wait for the next moment.
        /// </summary>
        /// <param name="time">The game's time in seconds, at any frame rate.</param>
        public abstract void Advance(double time);

        /// <summary>Give a text channel's text, which lasts until it has another.</summary>
        /// <param name="key">The actor and the channel, such as "user.looked_at".</param>
        public void SetText(string key, string text) => SetChannel(textKeys.Join(key, text), 1);

        /// <summary>Say that a game event happens at this moment.</summary>
        /// <param name="actor">The person whom it concerns.</param>
        /// <param name="name">Such as "door opened".</param>
        public void SetEvent(string actor, string name) =>
            SetChannel(eventKeys.Join(actor, name), 1);

        internal static void CheckTime(double time)
        {
            if (!(time > -1e10 && time < 1e10))
                throw new ArgumentException($"The time must be a number of seconds, not {time}.");
        }

        internal static bool IsKnown(double value) => value > -Largest && value < Largest;

        internal static double Length(double x, double y, double z, double w) =>
            Math.Sqrt(x * x + y * y + z * z + w * w);

        /// <summary>Return whether a part here is tracked. One of all zeros is not.</summary>
        internal static bool IsTracked(double x, double y, double z, double rotationLength)
        {
            double square = x * x + y * y + z * z;
            return square < Largest * Largest && (square > 0 || rotationLength != 0);
        }

        /// <summary>Return whether a quaternion of this length is a rotation.</summary>
        internal static bool IsRotation(double length) => length >= 1e-6 && length < Largest;
    }
}
