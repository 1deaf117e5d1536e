using System;
using UnityEngine;

namespace BodyLanguage
{
    /// <summary>
    /// Counts real seconds, since slow motion does not slow a player's body. It stands still while
    /// the time scale is 0, and counts at most a second for a hitch or a suspended app.
    /// </summary>
    internal sealed class GameClock
    {
        const double LongestStep = 1;

        public double Seconds { get; private set; }

        /// <summary>Count this frame, and return false if the game is paused.</summary>
        public bool Tick()
        {
            if (Time.timeScale == 0) return false;
            Seconds += Math.Min(Time.unscaledDeltaTime, LongestStep);
            return true;
        }
    }
}
