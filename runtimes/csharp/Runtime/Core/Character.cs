using System;

namespace BodyLanguage
{
    /// <summary>
    /// The character's side of a detector: its pose, whom it hears speaking, and where it looks.
    /// For gaze and sound, it stays where its head was last set.
    /// </summary>
    internal sealed class Character
    {
        const double Degrees = 180 / Math.PI;
        const double BeamRange = 50, MinConfidence = 0.3, SilenceSeconds = 1;

        public readonly ActorPoses Poses;

        readonly double zSign;
        readonly Part torso;
        readonly Track beamDegrees, beamRadians, beamConfidence;
        readonly Attention attention = new Attention();
        readonly Turning turning = new Turning();
        readonly NamedNumbers scores = new NamedNumbers();
        double x, y, z, lastHeard = Clock.Never;
        bool isPlaced, hasBeam;
        Person speaker;

        /// <summary>
        /// The yaw of its torso or else its head, or NaN if neither has a rotation.
        /// </summary>
        double facing = double.NaN;

        public Character(ModelFile file)
        {
            Poses = new ActorPoses(Array.FindAll(file.Inputs, i => i.Role == InputRole.Character));
            zSign = file.ZSign;
            torso = Poses.UsePart("torso");
            beamDegrees = Poses.UseChannel("beam_degrees");
            beamRadians = Poses.UseChannel("beam_radians");
            beamConfidence = Poses.UseChannel("beam_confidence");
        }

        /// <summary>Forget the earlier moments.</summary>
        public void Restart()
        {
            Poses.Restart();
            isPlaced = hasBeam = false;
            lastHeard = Clock.Never;
            attention.Restart();
            turning.Restart();
        }

        /// <summary>Take the moment's pose. With a sensor's sound beam, say who speaks.</summary>
        public void Observe(double time, Person[] people)
        {
            Part head = Poses.Head;
            if (head.Position.IsSet)
            {
                Track rotation = torso.Rotation.IsSet ? torso.Rotation : head.Rotation;
                double[] q = rotation.Now, place = head.Position.Now;
                facing = rotation.IsSet ? 2 * Math.Atan2(zSign * q[1], q[3]) * Degrees : double.NaN;
                x = place[0];
                y = place[1];
                z = place[2];
                isPlaced = true;
            }
            hasBeam |= beamDegrees.IsSet || beamRadians.IsSet;
            if (!hasBeam) return;
            FindSpeaker(time, people);
            bool isHeard = time - lastHeard < SilenceSeconds - Clock.Tolerance;
            foreach (Person person in people)
            {
                if (!person.Speaking.IsSet)
                    person.Speaking.Set(isHeard && person == speaker ? 1 : 0);
            }
        }

        /// <summary>
        /// Find where it looks at a model frame. Return false if it has no place.
        /// </summary>
        public bool Look(double time, Person[] people, GazeStyle style, out Gaze gaze)
        {
            gaze = default(Gaze);
            if (!isPlaced) return false;
            scores.Clear();
            foreach (Person person in people)
            {
                if (person.Engagement >= 0) scores.Set(person.Name, person.Engagement);
            }
            attention.Step(time, scores, style);
            Track head = Person.Named(attention.LookedAt, people)?.Poses.Head.Position;
            bool isSeen = head != null && head.IsSet;
            double yaw = isSeen ? YawTo(head.Now) : double.NaN;
            double pitch = isSeen ? PitchTo(head.Now) : double.NaN;
            double rest = double.IsNaN(facing) ? 0 : facing;
            bool isGlance = attention.Reason == Attention.Glancing;
            turning.Step(time, attention.LookedAt, isGlance, yaw, pitch, rest);
            gaze.Target = attention.LookedAt;
            gaze.Time = time;
            gaze.Reason = attention.Reason;
            gaze.EyeYaw = (float)Turning.Wrap(turning.EyeYaw - rest);
            gaze.EyePitch = (float)turning.EyePitch;
            gaze.HeadYaw = (float)Turning.Wrap(turning.HeadYaw - rest);
            gaze.HeadPitch = (float)turning.HeadPitch;
            gaze.BodyYaw = (float)Turning.Wrap(turning.BodyYaw - rest);
            return true;
        }

        /// <summary>The speaker is the person who is nearest in angle to the beam.</summary>
        void FindSpeaker(double time, Person[] people)
        {
            double nearest = double.PositiveInfinity;
            double beam = beamRadians.IsSet ? beamRadians.Now[0] * Degrees : nearest;
            if (beamDegrees.IsSet) beam = beamDegrees.Now[0];
            bool isDoubtful = beamConfidence.IsSet && beamConfidence.Now[0] < MinConfidence;
            if (!isPlaced || isDoubtful || Math.Abs(beam) > BeamRange + 1e-3) return;
            foreach (Person person in people)
            {
                Track head = person.Poses.Head.Position;
                double bearing = head.IsSet ? Turning.Wrap(YawTo(head.Now) - facing) : double.NaN;
                if (!(Math.Abs(bearing) <= BeamRange && Math.Abs(bearing - beam) < nearest))
                    continue;
                nearest = Math.Abs(bearing - beam);
                speaker = person;
                lastHeard = time;
            }
        }

        double YawTo(double[] point) => Math.Atan2(x - point[0], zSign * (z - point[2])) * Degrees;

        double PitchTo(double[] point) => Degrees * Math.Atan2(
            point[1] - y, PoseReceiver.Length(point[0] - x, 0, point[2] - z, 0));
    }
}
