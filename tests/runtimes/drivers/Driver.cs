// Plays a script of tests/runtimes/scripts.py on the C# runtime. It has one further command:
//
//     culture NAME        go on under this culture, such as de-DE

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using BodyLanguage;

static class Driver
{
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly StringBuilder Lines = new StringBuilder();
    static PoseReceiver receiver;
    static Policy policy;

    static AnswerSource Source => (AnswerSource)receiver;

    static void Main(string[] arguments)
    {
        // Turkish has a decimal comma, and its "I" is not the capital of "i".
        CultureInfo.CurrentCulture = new CultureInfo("tr-TR");
        foreach (string line in Read(arguments[0]).Split('\n').Where(line => line != ""))
        {
            string[] words = line.Split('\t');
            try
            {
                Run(words[0], words.Skip(1).ToArray());
            }
            catch (Exception error) when (
                error is FormatException || error is ArgumentException ||
                error is InvalidOperationException)
            {
                Write("error", error.Message);
            }
        }
        File.WriteAllText(arguments[1], Lines.ToString());
    }

    static void Run(string command, string[] w)
    {
        switch (command)
        {
            case "detector": Listen(Detector.FromJson(Read(w[0]))); break;
            case "recorder": StartRecorder(w); break;
            case "link": StartLink(w); break;
            case "policy": StartPolicy(w[0]); break;
            case "part":
                float[] x = w.Skip(1).Select(word => (float)Number(word)).ToArray();
                receiver.SetPart(w[0], x[0], x[1], x[2], x[3], x[4], x[5], x[6]);
                break;
            case "channel": receiver.SetChannel(w[0], (float)Number(w[1])); break;
            case "text": receiver.SetText(w[0], w[1]); break;
            case "event": receiver.SetEvent(w[0], w[1]); break;
            case "advance":
                if (receiver != null) receiver.Advance(Number(w[0]));
                else policy.Advance(Number(w[0]));
                break;
            case "recentre": receiver.Recentre(w[0]); break;
            case "echo": Source.TriggerFired += t => receiver.SetEvent(t.Actor, t.Name); break;
            case "forget": Source.Forget(w[0]); break;
            case "reset": ((Detector)receiver).Reset(); break;
            case "forget-after": ((Detector)receiver).ForgetAfter = Number(w[0]); break;
            case "flush": ((Recorder)receiver).Flush(); break;
            case "receive":
                byte[] packet = Enumerable.Range(0, w[0].Length / 2)
                    .Select(n => Convert.ToByte(w[0].Substring(2 * n, 2), 16)).ToArray();
                ((LiveLink)receiver).Receive(packet, packet.Length);
                break;
            case "situation": policy.SetSituation(w[0], w[1]); break;
            case "random": policy.Random = () => Number(w[0]); break;
            case "ask":
                Write("ask", Source.Probability(w[0]), Source.Value(w[0]),
                    Source.Score(w[0], w[1]), Source.IsOn(w[0], w[1]) ? 1 : 0);
                break;
            case "self-test":
                SelfTest result = SelfTest.Run(Read(w[0]));
                Write("self-test", result.Passed ? 1 : 0, result.Message);
                break;
            case "size": Write("size", new FileInfo(w[0]).Length); break;
            case "culture":
                CultureInfo.CurrentCulture = new CultureInfo(w[0]);
                Write("culture", 1.5.ToString(), "I".ToLower());
                break;
            default: throw new NotSupportedException(command);
        }
    }

    static void Listen(AnswerSource source)
    {
        receiver = source;
        source.ReadingTaken += x =>
            Write("reading", x.Actor, x.Time, x.Probability, x.Value, x.Average);
        source.ValueChanged += x => Write("value", x.Actor, x.Time, x.Value);
        source.LevelChanged += x => Write("level", x.Actor, x.Time, x.Level);
        source.GestureDetected += x => Write("gesture", x.Actor, x.Time, x.Name, x.Probability);
        source.ScoreChanged += x => Write("score", x.Actor, x.Time, x.Name, x.Points);
        source.TriggerFired += x => Write("trigger", x.Actor, x.Time, x.Name);
        source.TriggerReleased += x => Write("release", x.Actor, x.Time, x.Name);
        source.GazeUpdated += x => Write(
            "gaze", x.Target, x.Time, x.Reason,
            x.EyeYaw, x.EyePitch, x.HeadYaw, x.HeadPitch, x.BodyYaw);
    }

    static void StartRecorder(string[] words)
    {
        var metadata = new Dictionary<string, string>();
        for (int n = 2; n < words.Length; n += 2) metadata[words[n]] = words[n + 1];
        receiver = new Recorder(File.Create(words[0]), words[1], metadata);
    }

    static void StartLink(string[] words)
    {
        Detector own = words.Length > 2 ? Detector.FromJson(Read(words[2])) : null;
        Action<byte[], int> send = (packet, length) =>
            Write("sent", BitConverter.ToString(packet, 0, length).Replace("-", ""));
        Listen(new LiveLink(send, words[0], own) { Participant = words[1] });
    }

    static void StartPolicy(string file)
    {
        policy = Policy.FromJson(Read(file));
        receiver = null;
        policy.BehaviourChanged += x => Write("behaviour", x.Name, x.Choice, x.Clip);
    }

    // Unlike File.ReadAllText, this keeps a byte order mark.
    static string Read(string file) => Encoding.UTF8.GetString(File.ReadAllBytes(file));

    static double Number(string word) => word == "nan" ? double.NaN : double.Parse(word, Invariant);

    static void Write(params object[] words) =>
        Lines.Append(string.Join("\t", words.Select(Word))).Append('\n');

    static string Word(object word) => word is float || word is double
        ? Convert.ToDouble(word).ToString("R", Invariant)
        : word.ToString();
}
