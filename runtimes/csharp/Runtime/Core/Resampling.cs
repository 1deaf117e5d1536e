using System;

namespace BodyLanguage
{
    /// <summary>The times of the game's latest moment, and of the model frame in hand.</summary>
    internal sealed class Clock
    {
        /// <summary>Times that are closer than this many seconds are the same moment.</summary>
        public const double Tolerance = 1e-6;
        public const double Never = double.NegativeInfinity;

        const double MaxGapSeconds = 0.5, MaxGapSteps = 3;
        const int StepsKept = 15;

        /// <summary>Model frames a second.</summary>
        public readonly double Rate;
        public double Now = Never, FrameTime;

        readonly double[] steps = new double[StepsKept];
        long stepCount;

        public Clock(double rate)
        {
            Rate = rate;
        }

        /// <summary>Whether the model frame falls on the latest moment.</summary>
        public bool IsOnMoment => Now - FrameTime <= Tolerance;

        public void Tick(double time)
        {
            if (Now > Never) steps[stepCount++ % StepsKept] = time - Now;
            Now = time;
        }

        /// <summary>Forget the earlier moments.</summary>
        public void Restart()
        {
            Now = Never;
            stepCount = 0;
        }

        /// <summary>Return whether a gap is within half a second, or three median steps.</summary>
        public bool CanBridge(double seconds)
        {
            if (seconds <= MaxGapSeconds + Tolerance) return true;
            int count = (int)Math.Min(stepCount, StepsKept), tooShort = 0;
            for (int n = 0; n < count; n++)
            {
                if (seconds > MaxGapSteps * steps[n] + Tolerance) tooShort++;
            }
            return 2 * tooShort < count;
        }
    }

    /// <summary>
    /// A position, a rotation or a channel: its numbers at this moment, and when it was last known.
    /// It is resampled at a model's frames as the workbench resamples a recording.
    /// </summary>
    internal sealed class Track
    {
        public double[] Now;
        public bool IsSet;
        public double LastTime = Clock.Never;

        double[] last;

        /// <param name="size">It is 1, 3, or 4 for a unit quaternion.</param>
        public Track(int size)
        {
            Now = new double[size];
            last = new double[size];
        }

        public void Set(double value)
        {
            Now[0] = value;
            IsSet = true;
        }

        public void EndMoment(double time)
        {
            if (!IsSet) return;
            double[] spare = last;
            last = Now;
            Now = spare;
            LastTime = time;
            IsSet = false;
        }

        /// <summary>
        /// Write the numbers at the clock's frame, and return whether they are known.
        /// </summary>
        public bool Sample(Clock clock, double[] into, int first)
        {
            double[] now = Now;
            double age = clock.FrameTime - LastTime, span = clock.Now - LastTime;
            if (!IsSet || clock.IsOnMoment)
            {
                // Trackers tick at different times, so a very recent sample still counts.
                if (!IsSet && (age >= 0.5 / clock.Rate || !clock.CanBridge(age))) return false;
                double[] known = IsSet ? now : last;
                for (int n = 0; n < known.Length; n++) into[first + n] = known[n];
                return true;
            }
            if (!clock.CanBridge(span)) return false;
            double ofNow = age / span, ofLast = 1 - ofNow;
            if (now.Length == 4)
            {
                double cosine = 0;
                for (int n = 0; n < 4; n++) cosine += last[n] * now[n];
                double angle = Math.Max(Math.Acos(Math.Min(Math.Abs(cosine), 1)), 1e-9);
                double sine = Math.Sin(angle);
                ofLast = Math.Sin(ofLast * angle) / sine;
                ofNow = Math.Sin(ofNow * angle) / (cosine < 0 ? -sine : sine);
            }
            for (int n = 0; n < now.Length; n++)
                into[first + n] = ofLast * last[n] + ofNow * now[n];
            return true;
        }
    }

    /// <summary>A body part.</summary>
    internal sealed class Part
    {
        public readonly Track Position = new Track(3), Rotation = new Track(4);

        public void Set(double px, double py, double pz, double qx, double qy, double qz, double qw)
        {
            double length = PoseReceiver.Length(qx, qy, qz, qw), scale = 1 / length;
            Position.IsSet = PoseReceiver.IsTracked(px, py, pz, length);
            Rotation.IsSet = Position.IsSet && PoseReceiver.IsRotation(length);
            double[] position = Position.Now, rotation = Rotation.Now;
            position[0] = px;
            position[1] = py;
            position[2] = pz;
            rotation[0] = qx * scale;
            rotation[1] = qy * scale;
            rotation[2] = qz * scale;
            rotation[3] = qw * scale;
        }
    }
}
