using System;
using System.Globalization;

namespace BodyLanguage
{
    /// <summary>Says whether this engine gives the right answers to a model file's trace.</summary>
    public sealed class SelfTest
    {
        SelfTest(bool passed, string message)
        {
            Passed = passed;
            Message = message;
        }

        public bool Passed { get; }

        /// <summary>A sentence or two that give the result.</summary>
        public string Message { get; }

        /// <summary>Play the trace on a new detector, and return the result.</summary>
        /// <param name="text">The content of detector.json.</param>
        /// <exception cref="FormatException">The file is damaged, or too new.</exception>
        public static SelfTest Run(string text)
        {
            Json root = ModelFile.Parse(text);
            ModelFile file = ModelFile.From(root);
            try
            {
                return Play(file, root["self_test"]);
            }
            catch (Exception cause) when (cause is FormatException || cause is ArgumentException)
            {
                throw ModelFile.Damaged(cause);
            }
        }

        static SelfTest Play(ModelFile file, Json trace)
        {
            var detector = new Detector(file);
            string[] names = trace["names"].Texts();
            string title = "The self-test of " + file.Title;
            foreach (Json moment in trace["moments"].Items)
            {
                double time = moment["time"].Number;
                double[] answers = moment["answers"].Numbers();
                float[][] given = moment["given"].Each(one => one.Each(x => (float)x.Number));
                if (given.Length != names.Length || answers.Length != file.Values.Length + 1)
                    throw Json.Expected("a whole moment");
                for (int n = 0; n < names.Length; n++)
                {
                    float[] x = given[n];
                    if (x.Length == 1) detector.SetChannel(names[n], x[0]);
                    if (x.Length == 7)
                        detector.SetPart(names[n], x[0], x[1], x[2], x[3], x[4], x[5], x[6]);
                }
                detector.Advance(time);
                for (int n = 0; n < answers.Length; n++)
                {
                    double found = n < file.Values.Length
                        ? detector.ProbabilityOf(Names.User, file.Values[n])
                        : detector.Average();
                    if (Math.Abs(found - answers[n]) <= trace["tolerance"].Number) continue;
                    return new SelfTest(false, title + Difference(time, found, answers[n]));
                }
            }
            return new SelfTest(
                true, title + " passed. This engine gives the workbench's answers.");
        }

        static string Difference(double time, double found, double due) => string.Format(
            CultureInfo.InvariantCulture,
            " failed. At {0} s this engine gives {1:F4}, and the workbench gives {2:F4}.",
            time, found, due);
    }
}
