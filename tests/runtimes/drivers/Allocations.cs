// Measures what the C# runtime allocates once it has warmed up. Its script has these lines:
//
//     model FILE, policy FILE, answer BASE64 (a packet from the workbench),
//     and `part`, `channel` and `advance`, as in tests/runtimes/scripts.py
//
// It plays the moments on each subject three times, and writes for the last of those:
//
//     allocated SUBJECT BYTES EVENTS

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using BodyLanguage;

static class Allocations
{
    static readonly List<Action<PoseReceiver>> Calls = new List<Action<PoseReceiver>>();
    static readonly List<byte[]> Answers = new List<byte[]>();
    static readonly List<string> Lines = new List<string>();
    static double start, length;
    static int events;
    static string model, policyText;
    static object kept;

    static void Main(string[] arguments)
    {
        foreach (string line in File.ReadLines(arguments[0])) Read(line.Split('\t'));
        Detector detector = Heard(Detector.FromJson(model));
        Measure("detector", () => Play(detector));
        using (FileStream file = File.Create("allocations.csv"))
        {
            var recorder = new Recorder(file, "unity");
            Measure("recorder", () =>
            {
                long before = file.Position;
                Play(recorder);
                events += (int)(file.Position - before);
            });
        }
        var link = new LiveLink((packet, size) => events++, "unity", Detector.FromJson(model));
        Heard(link).Participant = "Zoë";
        Measure("link", () =>
        {
            foreach (byte[] packet in Answers) link.Receive(packet, packet.Length);
            if (!link.IsAnswering) throw new InvalidDataException("The link took no answers.");
            Play(link);
        });
        MeasurePolicy();
        Measure("control", () => kept = new byte[events++ + 1]);
        File.WriteAllLines(arguments[1], Lines);
        GC.KeepAlive(kept);
    }

    static void Read(string[] w)
    {
        float[] x = w.Skip(2).Select(word => (float)Number(word)).ToArray();
        if (w[0] == "model") model = File.ReadAllText(w[1]);
        if (w[0] == "policy") policyText = File.ReadAllText(w[1]);
        if (w[0] == "answer") Answers.Add(Convert.FromBase64String(w[1]));
        if (w[0] == "channel") Calls.Add(to => to.SetChannel(w[1], x[0]));
        if (w[0] == "part")
            Calls.Add(to => to.SetPart(w[1], x[0], x[1], x[2], x[3], x[4], x[5], x[6]));
        if (w[0] != "advance") return;
        double time = length = Number(w[1]);
        Calls.Add(to =>
        {
            to.SetText("user.looked_at", time % 2 < 1 ? "menu" : " waiter ");
            if (time % 3 < 0.2) to.SetEvent("user", "bell v1.2 rung");
            if (time % 7 < 0.1) to.Recentre("user");
            to.Advance(start + time);
            // This is a frame of a pause.
            to.Advance(start + time);
            var source = to as AnswerSource;
            if (source != null && source.IsOn("user", source.Value()) && source.Gaze != null)
                events += (int)(source.Probability() + source.Score("user", "trust"));
        });
    }

    static void MeasurePolicy()
    {
        Policy policy = Policy.FromJson(policyText);
        policy.BehaviourChanged += x => events++;
        var situation = policy.Situations.First();
        Measure("policy", () =>
        {
            for (int n = 0; n < 200; n++)
            {
                policy.SetSituation(situation.Key, situation.Value[n % situation.Value.Count]);
                policy.Advance(start += 1);
            }
        });
    }

    static T Heard<T>(T source) where T : AnswerSource
    {
        source.ReadingTaken += x => events++;
        source.ValueChanged += x => events++;
        source.GestureDetected += x => events++;
        source.LevelChanged += x => events++;
        source.ScoreChanged += x => events++;
        source.TriggerFired += x => events++;
        source.TriggerReleased += x => events++;
        source.GazeUpdated += x => events++;
        return source;
    }

    static void Play(PoseReceiver receiver)
    {
        foreach (Action<PoseReceiver> call in Calls) call(receiver);
        start += length + 0.1;
    }

    static void Measure(string subject, Action play)
    {
        play();
        play();
        events = 0;
        long before = GC.GetAllocatedBytesForCurrentThread();
        play();
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Lines.Add($"allocated\t{subject}\t{bytes}\t{events}");
    }

    static double Number(string word) =>
        word == "nan" ? double.NaN : double.Parse(word, CultureInfo.InvariantCulture);
}
