using System;
using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>
    /// Sends a game's poses to the workbench's Live page, and stands in for a detector. While the
    /// page answers, the events are those of the model there, however often it is trained again.
    /// At other times they are those of the game's own detector.
    /// </summary>
    public sealed class LiveLink : AnswerSource
    {
        const double AboutSeconds = 1;

        /// <summary>After this long without an answer, the game's detector answers again.</summary>
        const double SilenceSeconds = 2;

        readonly Moment moment = new Moment();
        readonly OscWriter writer = new OscWriter();
        readonly List<string> recentred = new List<string>();
        readonly OscReader reader;
        readonly Action<byte[], int> send;
        readonly string poseAddress;
        readonly Detector detector;
        double heard = Clock.Never, described = Clock.Never;

        /// <param name="send">It sends that many bytes of an array, which is then reused.</param>
        /// <param name="axes">The name of the game's axes, such as "unity".</param>
        /// <param name="detector">The game's own detector, which gets the poses too.</param>
        public LiveLink(Action<byte[], int> send, string axes, Detector detector = null)
        {
            this.send = send;
            this.detector = detector;
            poseAddress = "/workbench/pose/" + axes;
            reader = new OscReader(TakeAnswer);
            if (detector != null) RelayDetector();
        }

        /// <summary>Whether the answers come from the workbench at present.</summary>
        public bool IsAnswering { get; private set; }

        /// <summary>The participant's code, for a recording that the Live page makes.</summary>
        public string Participant { get; set; } = "";

        public override void SetPart(
            string key, float px, float py, float pz, float qx, float qy, float qz, float qw)
        {
            moment.SetPart(key, px, py, pz, qx, qy, qz, qw);
            detector?.SetPart(key, px, py, pz, qx, qy, qz, qw);
        }

        public override void SetChannel(string key, float value)
        {
            moment.SetChannel(key, value);
            detector?.SetChannel(key, value);
        }

        public override void Recentre(string actor)
        {
            if (!recentred.Contains(actor)) recentred.Add(actor);
            detector?.Recentre(actor);
        }

        public override void Forget(string actor)
        {
            detector?.Forget(actor);
            DropAnswers(actor);
        }

        public override void Advance(double time)
        {
            if (moment.End(time)) SendMoment();
            if (IsAnswering && moment.Time - heard > SilenceSeconds) SwitchSource(false);
            detector?.Advance(time);
        }

        /// <summary>Take a packet from the workbench. All but its answers are ignored.</summary>
        /// <param name="packet">An array that begins with the packet.</param>
        /// <param name="length">The packet's length in bytes.</param>
        public void Receive(byte[] packet, int length) =>
            reader.Read(packet, 0, Math.Min(length, packet.Length));

        void RelayDetector()
        {
            detector.ReadingTaken += x => { if (!IsAnswering) ReportReading(x); };
            detector.GazeUpdated += x => { if (!IsAnswering) ReportGaze(x); };
            detector.LevelChanged += x =>
            {
                if (!IsAnswering) ReportLevel(x.Actor, x.Time, x.Level);
            };
            detector.GestureDetected += x =>
            {
                if (!IsAnswering) ReportGesture(x.Actor, x.Time, x.Name, x.Probability);
            };
            detector.ScoreChanged += x =>
            {
                if (!IsAnswering) ReportScore(x.Actor, x.Time, x.Name, x.Points);
            };
            detector.TriggerFired += x =>
            {
                if (!IsAnswering) ReportTrigger(x.Actor, x.Time, x.Name);
            };
            detector.TriggerReleased += x =>
            {
                if (!IsAnswering) ReportRelease(x.Actor, x.Time, x.Name);
            };
        }

        void SendMoment()
        {
            writer.StartBundle();
            foreach (string actor in recentred)
            {
                writer.Add(actor);
                writer.EndMessage("/workbench/recentre");
            }
            recentred.Clear();
            if (!string.IsNullOrEmpty(Participant) && moment.Time - described >= AboutSeconds)
            {
                writer.Add("participant");
                writer.Add(Participant);
                writer.EndMessage("/workbench/about");
                described = moment.Time;
            }
            foreach (string actor in moment.Actors) AddPose(actor);
            moment.Clear();
            if (writer.HasMessages) send(writer.Packet.Bytes, writer.Packet.Count);
        }

        void AddPose(string actor)
        {
            writer.Add(actor);
            writer.Add(moment.Time);
            foreach (MomentEntry entry in moment.Entries)
            {
                if (entry.Count == 0 || entry.Actor != actor) continue;
                writer.Add(entry.Name);
                for (int n = 0; n < entry.Count; n++) writer.Add(entry.Numbers[n]);
            }
            writer.EndMessage(poseAddress);
        }

        void TakeAnswer(string address)
        {
            string[] texts = reader.Texts;
            double[] numbers = reader.Numbers;
            string actor = texts[0], name = texts[2];
            double time = numbers[1] + moment.Offset;
            if (address == "/workbench/value" && reader.HasKinds("snnsn"))
            {
                if (!IsAnswering) SwitchSource(true);
                heard = moment.Time;
                ReportReading(new Reading
                {
                    Actor = actor,
                    Time = time,
                    Probability = (float)numbers[2],
                    Value = texts[3],
                    Average = (float)numbers[4],
                });
            }
            if (!IsAnswering) return;
            switch (address)
            {
                case "/workbench/event":
                    if (reader.HasKinds("snsn")) ReportGesture(actor, time, name, numbers[3]);
                    break;
                case "/workbench/level":
                    if (reader.HasKinds("snn")) ReportLevel(actor, time, numbers[2]);
                    break;
                case "/workbench/score":
                    if (reader.HasKinds("snsn")) ReportScore(actor, time, name, numbers[3]);
                    break;
                case "/workbench/trigger":
                    if (reader.HasKinds("sns")) ReportTrigger(actor, time, name);
                    break;
                case "/workbench/release":
                    if (reader.HasKinds("sns")) ReportRelease(actor, time, name);
                    break;
                case "/workbench/gaze":
                    if (reader.HasKinds("snsnnnnn")) TakeGaze(actor, time, name, numbers);
                    break;
            }
        }

        void TakeGaze(string target, double time, string reason, double[] numbers) =>
            ReportGaze(new Gaze
            {
                Target = target,
                Time = time,
                Reason = reason,
                EyeYaw = (float)numbers[3],
                EyePitch = (float)numbers[4],
                HeadYaw = (float)numbers[5],
                HeadPitch = (float)numbers[6],
                BodyYaw = (float)numbers[7],
            });

        void SwitchSource(bool isAnswering)
        {
            IsAnswering = isAnswering;
            DropAllAnswers();
        }
    }
}
