// Times the C# runtime, and prints the median microseconds for each moment of a script.
//
//     mcs -langversion:7.2 -out:frame.exe runtimes/csharp/Runtime/Core/*.cs Frame.cs
//     mono frame.exe MODEL.json SCRIPT
//
// The script has the `part`, `channel` and `advance` lines of tests/runtimes/scripts.py. A moment
// is its set calls, one Advance and one Probability.

using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using BodyLanguage;

static class Frame
{
    const int WarmUpTurns = 3, Turns = 31, MomentsInTurn = 2000;

    sealed class Command
    {
        public string Key;
        public float[] Numbers;
        public double Time;
    }

    static int Main(string[] arguments)
    {
        if (arguments.Length != 2) return Refuse("Give a model's file and a script.");
        Detector detector = Detector.FromJson(File.ReadAllText(arguments[0]));
        Command[] script =
            File.ReadLines(arguments[1]).Where(line => line != "").Select(Parse).ToArray();
        double[] times = script.Where(one => one.Key == null).Select(one => one.Time).ToArray();
        if (times.Length < 2) return Refuse("The script needs at least two `advance` lines.");
        double period = (times.Last() - times[0]) * times.Length / (times.Length - 1), sum = 0;
        int playsInTurn = (MomentsInTurn + times.Length - 1) / times.Length, plays = 0;
        var microseconds = new double[Turns];
        for (int turn = -WarmUpTurns; turn < Turns; turn++)
        {
            Stopwatch watch = Stopwatch.StartNew();
            for (int n = 0; n < playsInTurn; n++) sum += Play(detector, script, period * plays++);
            double each = 1000 * watch.Elapsed.TotalMilliseconds / (playsInTurn * times.Length);
            if (turn >= 0) microseconds[turn] = each;
        }
        if (!(sum > 0)) return Refuse("The detector gave no answers for `user`.");
        Array.Sort(microseconds);
        Console.WriteLine(microseconds[Turns / 2].ToString("F3", CultureInfo.InvariantCulture));
        return 0;
    }

    static double Play(Detector detector, Command[] script, double start)
    {
        double sum = 0;
        foreach (Command command in script)
        {
            float[] x = command.Numbers;
            if (command.Key == null)
            {
                detector.Advance(start + command.Time);
                sum += detector.Probability("user");
            }
            else if (x.Length == 1) detector.SetChannel(command.Key, x[0]);
            else detector.SetPart(command.Key, x[0], x[1], x[2], x[3], x[4], x[5], x[6]);
        }
        return sum;
    }

    static Command Parse(string line)
    {
        string[] words = line.Split('\t');
        if (words[0] == "advance") return new Command { Time = Number(words[1]) };
        float[] numbers = words.Skip(2).Select(word => (float)Number(word)).ToArray();
        return new Command { Key = words[1], Numbers = numbers };
    }

    static double Number(string word) =>
        word == "nan" ? double.NaN : double.Parse(word, CultureInfo.InvariantCulture);

    static int Refuse(string message)
    {
        Console.Error.WriteLine(message);
        return 1;
    }
}
