using System;

namespace BodyLanguage
{
    /// <summary>
    /// Turns the eyes, then the head and last the body to a target, within human speeds and ranges.
    /// Angles are degrees in the room. Yaw rises to the left, and pitch rises upwards.
    /// </summary>
    internal sealed class Turning
    {
        const double EyeSpeed = 400, HeadSpeed = 150, BodySpeed = 60;
        const double EyeReach = 35, NeckReach = 70;
        const double HeadDelay = 0.1, BodyDelay = 0.7, HeadEasing = 0.15, BodyEasing = 0.4;
        const double GlanceShare = 0.6, PitchShare = 0.6, MaxPitch = 45, IdleSeconds = 3.5;

        /// <summary>
        /// The body turns only until it is within this many degrees of the target.
        /// </summary>
        const double BodyTolerance = 20;

        static readonly double[] IdleYaws = { 0, 14, -6, -18, 3 };
        static readonly double[] IdlePitches = { -22, -4, -20, -2, -6 };

        public double EyeYaw, EyePitch, HeadYaw, HeadPitch, BodyYaw;

        double lastTime = Clock.Never, since = Clock.Never;
        string lastTarget = "";

        public void Restart()
        {
            EyePitch = HeadPitch = 0;
            lastTime = since = Clock.Never;
            lastTarget = "";
        }

        /// <param name="target">The person looked at, or "" while idling.</param>
        /// <param name="isGlance">The body does not follow a glance.</param>
        /// <param name="yaw">The direction to the target, or NaN if it is unknown.</param>
        /// <param name="rest">The character's yaw when it has no target.</param>
        public void Step(
            double time, string target, bool isGlance, double yaw, double pitch, double rest)
        {
            bool isFirst = lastTime == Clock.Never, isIdle = target == "";
            double seconds = isFirst ? 0 : time - lastTime;
            if (isFirst) EyeYaw = HeadYaw = BodyYaw = rest;
            if (target != lastTarget) since = time;
            lastTime = time;
            lastTarget = target;
            if (isIdle)
            {
                int look = (int)Modulo((long)(time / IdleSeconds), IdleYaws.Length);
                yaw = rest + IdleYaws[look];
                pitch = IdlePitches[look];
            }
            else if (double.IsNaN(yaw))
            {
                yaw = EyeYaw;
                pitch = EyePitch;
            }
            pitch = Clamp(pitch, MaxPitch);
            double age = time - since + 1e-6;
            if (age >= BodyDelay && !isGlance)
            {
                double goal = isIdle ? rest : yaw - Clamp(Wrap(yaw - rest), BodyTolerance);
                double share = 1 - Math.Exp(-seconds / BodyEasing);
                BodyYaw += Clamp(Wrap(goal - BodyYaw) * share, BodySpeed * seconds);
            }
            if (age >= HeadDelay)
            {
                double offset = Wrap(yaw - BodyYaw), share = 1 - Math.Exp(-seconds / HeadEasing);
                if (isGlance) offset -= Clamp((1 - GlanceShare) * offset, EyeReach);
                double goal = BodyYaw + Clamp(offset, NeckReach);
                HeadYaw += Clamp((goal - HeadYaw) * share, HeadSpeed * seconds);
                HeadPitch += Clamp((PitchShare * pitch - HeadPitch) * share, HeadSpeed * seconds);
            }
            HeadYaw = BodyYaw + Clamp(HeadYaw - BodyYaw, NeckReach);
            double eyeGoal = HeadYaw + Clamp(Wrap(yaw - HeadYaw), EyeReach);
            EyeYaw += Clamp(eyeGoal - EyeYaw, EyeSpeed * seconds);
            EyePitch += Clamp(pitch - EyePitch, EyeSpeed * seconds);
        }

        /// <summary>Return the same angle within half a turn of 0.</summary>
        public static double Wrap(double degrees) => Modulo(degrees + 180, 360) - 180;

        static double Modulo(double value, double divisor) =>
            value >= 0 && value < divisor ? value : value - divisor * Math.Floor(value / divisor);

        static double Clamp(double value, double limit) =>
            value > limit ? limit : value < -limit ? -limit : value;
    }
}
