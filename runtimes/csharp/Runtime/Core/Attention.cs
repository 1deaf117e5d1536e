using System;

namespace BodyLanguage
{
    /// <summary>How the character chooses whom to look at, as tuned on the Crowd page.</summary>
    public sealed class GazeStyle
    {
        /// <summary>How far another's score must exceed the target's to win the gaze.</summary>
        public double Margin;

        /// <summary>The seconds for which the character stays with a person.</summary>
        public double Dwell;

        /// <summary>The seconds after which it moves on within an engaged group, or 0.</summary>
        public double Share;

        /// <summary>The seconds for which it glances at a newcomer, or 0.</summary>
        public double Glance;

        /// <summary>The character idles while nobody's score reaches this.</summary>
        public double Interest;

        /// <summary>Whether it always looks at the highest score.</summary>
        public bool Plain;

        internal GazeStyle(Json style)
        {
            Margin = style["margin"].Number;
            Dwell = style["dwell"].Number;
            Share = style["share"].Number;
            Glance = style["glance"].Number;
            Interest = style["interest"].Number;
            Plain = style["plain"].Number != 0;
        }
    }

    /// <summary>Chooses the character's gaze target, frame by frame. "" is nobody.</summary>
    internal sealed class Attention
    {
        public const string Glancing = "glancing";

        const string Idle = "idle", Attending = "attending", Sharing = "sharing";
        const double Engaged = 0.5, SharingScore = 0.8, NoScore = double.NegativeInfinity;
        const double SmoothingSeconds = 0.2, NewcomerSeconds = 2, GlanceGapSeconds = 12;
        const double BoredomSeconds = 2.5, Slack = 1e-6;

        /// <summary>An untracked person keeps their score for this long.</summary>
        const double DropoutSeconds = 0.5;

        /// <summary>After this long, an untracked person counts as a newcomer.</summary>
        const double ForgetSeconds = 5;

        /// <summary>
        /// This share is waived when the target loses interest and another has it.
        /// </summary>
        const double DwellWaived = 0.7;

        /// <summary>The person to look at after the latest step, and why.</summary>
        public string LookedAt, Reason;

        readonly NamedNumbers scores = new NamedNumbers(), seen = new NamedNumbers();
        readonly NamedNumbers looked = new NamedNumbers(), arrivals = new NamedNumbers();
        string target, targetReason, newcomer;
        double lastTime, since, interested, glanced;

        public Attention()
        {
            Restart();
        }

        public void Restart()
        {
            target = newcomer = "";
            targetReason = Attending;
            lastTime = since = interested = glanced = Clock.Never;
            scores.Clear();
            seen.Clear();
            looked.Clear();
            arrivals.Clear();
        }

        /// <param name="tracked">The scores of the people who are tracked.</param>
        public void Step(double time, NamedNumbers tracked, GazeStyle style)
        {
            if (style.Plain)
            {
                LookedAt = tracked.Highest();
                Reason = LookedAt != "" ? Attending : Idle;
                return;
            }
            UpdateScores(time, tracked);
            if (!scores.Has(newcomer) || time - glanced >= style.Glance - Slack)
            {
                newcomer = "";
                ChooseTarget(time, style);
                GlanceAtNewcomer(time, style);
            }
            LookedAt = newcomer != "" ? newcomer : target;
            if (newcomer != "") Reason = Glancing;
            else Reason = target != "" ? targetReason : Idle;
        }

        /// <summary>
        /// Smooth the scores, note who has arrived, and drop those who have gone.
        /// </summary>
        void UpdateScores(double time, NamedNumbers tracked)
        {
            double weight = 1 - Math.Exp((lastTime - time) / SmoothingSeconds);
            for (int n = 0; n < tracked.Count; n++)
            {
                string name = tracked.NameAt(n);
                double score = tracked.NumberAt(n), before = scores.Get(name, score);
                if (!seen.Has(name) && lastTime > Clock.Never) arrivals.Set(name, time);
                scores.Set(name, before + weight * (score - before));
                seen.Set(name, time);
            }
            for (int n = seen.Count - 1; n >= 0; n--)
            {
                string name = seen.NameAt(n);
                double absence = time - seen.NumberAt(n);
                if (absence > DropoutSeconds) scores.Remove(name);
                if (absence <= ForgetSeconds) continue;
                seen.Remove(name);
                looked.Remove(name);
            }
            lastTime = time;
        }

        void ChooseTarget(double time, GazeStyle style)
        {
            string best = scores.Highest();
            double bestScore = scores.Get(best, NoScore), current = scores.Get(target, NoScore);
            string candidate = bestScore >= style.Interest ? best : "";
            if (current == NoScore)
            {
                SetTarget(candidate, time, Attending);
                return;
            }
            looked.Set(target, time);
            if (current >= style.Interest / 2) interested = time;
            double held = time - since;
            bool isAbandoned = current < style.Interest && candidate != "" && bestScore >= Engaged;
            if (held < style.Dwell * (isAbandoned ? 1 - DwellWaived : 1) - Slack) return;
            bool isOvertaken = candidate != "" && bestScore > current + style.Margin;
            if (isOvertaken || time - interested >= BoredomSeconds)
                SetTarget(candidate, time, Attending);
            else if (style.Share > 0 && held >= style.Share)
                SetTarget(LongestWaiting(), time, Sharing);
        }

        /// <summary>
        /// Return the other engaged person who has waited longest, or the target.
        /// </summary>
        string LongestWaiting()
        {
            string found = target;
            double earliest = double.PositiveInfinity;
            for (int n = 0; n < scores.Count; n++)
            {
                string name = scores.NameAt(n);
                double when = looked.Get(name, Clock.Never);
                if (scores.NumberAt(n) < SharingScore || name == target || when >= earliest)
                    continue;
                found = name;
                earliest = when;
            }
            return found;
        }

        void SetTarget(string name, double time, string reason)
        {
            if (name == target) return;
            target = name;
            targetReason = reason;
            since = interested = time;
        }

        /// <summary>While it attends to someone, it glances only at an engaged newcomer.</summary>
        void GlanceAtNewcomer(double time, GazeStyle style)
        {
            bool isBusy = scores.Get(target, NoScore) >= style.Interest;
            bool isSettled = target == "" || time - since >= style.Dwell;
            bool mayGlance = style.Glance > 0 && isSettled && time - glanced >= GlanceGapSeconds;
            for (int n = 0; n < arrivals.Count; n++)
            {
                string name = arrivals.NameAt(n);
                if (scores.Has(name) && name != target)
                {
                    bool isLate = time - arrivals.NumberAt(n) > NewcomerSeconds;
                    if (!mayGlance || newcomer != "") continue;
                    if (scores.Get(name, NoScore) < Engaged && (isBusy || isLate)) continue;
                    newcomer = name;
                    glanced = time;
                }
                arrivals.Remove(name);
                n--;
            }
        }
    }
}
