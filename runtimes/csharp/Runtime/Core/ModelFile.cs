using System;

namespace BodyLanguage
{
    internal enum InputRole { User, Character, Partner }

    internal enum InputKind { Part, Channel, Signal, Event, Height }

    /// <summary>A part or a channel that the program reads.</summary>
    internal sealed class ModelInput
    {
        public InputRole Role;
        public InputKind Kind;
        public string Name;

        /// <summary>Where its first number goes.</summary>
        public int Register;
    }

    /// <summary>The name of a score or a trigger, and the registers that hold its state.</summary>
    internal sealed class ModelRule
    {
        public string Name;
        public Register Points, Fired, Released;
    }

    /// <summary>Reads detector.json, and refuses a file that is damaged or too new.</summary>
    internal sealed class ModelFile
    {
        const string Format = "body language detector";
        const int Version = 1;
        const double HighestRate = 1000;
        static readonly string[] Roles = { "user", "character", "partner" };
        static readonly string[] Kinds = { "part", "channel", "signal", "event", "height" };

        public readonly string Title, Attitude, Axes, Partner;
        public readonly string[] Values;
        public readonly bool IsScale;
        public readonly double Rate;

        /// <summary>It is -1 if the axes are left-handed, and otherwise 1.</summary>
        public readonly double ZSign;

        /// <summary>The frames from a gesture to its report.</summary>
        public readonly double EventDelay;

        public readonly GazeStyle Gaze;
        public readonly ModelProgram Program;
        public readonly ModelInput[] Inputs;
        public readonly ModelRule[] Scores, Triggers;

        /// <summary>These are the registers of the program's outputs.</summary>
        public readonly Register Value, Event, Average, Level, Engagement;
        public readonly Register[] Probabilities;

        ModelFile(Json root)
        {
            Title = root["model"].Text;
            Attitude = root["attitude"].Text;
            Axes = root["axes"].Text;
            Partner = root["partner"].Text;
            Values = root["values"].Texts();
            IsScale = root["kind"].IsText("scale");
            Rate = root["rate"].Number;
            ZSign = root["z_sign"].Number;
            EventDelay = root["event_delay"].Number;
            Gaze = new GazeStyle(root["gaze"]);
            Program = new ModelProgram(root["program"]);
            Inputs = root["inputs"].Each(ReadInput);
            Scores = root["scores"].Each(ReadScore);
            Triggers = root["triggers"].Each(ReadTrigger);
            Json outputs = root["outputs"];
            Probabilities = outputs["probabilities"].Each(Program.Register);
            Value = Program.Register(outputs["value"]);
            Event = Program.Register(outputs["event"]);
            Average = Program.Register(outputs["average"]);
            Level = Program.Register(outputs["level"]);
            Engagement = Program.Register(outputs["engagement"]);
            if (!(Rate > 0 && Rate <= HighestRate)) throw Json.Expected("a usable rate");
            if (Values.Length == 0 || Values.Length != Probabilities.Length)
                throw Json.Expected("a probability for each value");
        }

        /// <summary>Return the model of a file that `Parse` has accepted.</summary>
        public static ModelFile From(Json root)
        {
            try
            {
                return new ModelFile(root);
            }
            catch (FormatException cause)
            {
                throw Damaged(cause);
            }
        }

        /// <summary>Parse the file's text, and check its format, version and checksum.</summary>
        public static Json Parse(string text)
        {
            Json root;
            try
            {
                root = JsonReader.Parse(text);
            }
            catch (FormatException cause)
            {
                throw Damaged(cause);
            }
            if (!root["format"].IsText(Format))
            {
                throw new FormatException(
                    "This is not a detector's file. Give the detector.json of an export.");
            }
            Json version = root["version"], expected = root["checksum"];
            if (version.IsNumber && version.Number > Version)
                throw Newer("detector", version, Version);
            root.Members.RemoveAll(member => member.Key == "checksum");
            double found = root.Checksum(), allowed = 1e-6 + 1e-12 * Math.Abs(found);
            if (!expected.IsNumber || Math.Abs(found - expected.Number) > allowed)
                throw Damaged(null);
            return root;
        }

        public static FormatException Newer(string owner, Json version, int known) =>
            new FormatException(
                $"The {owner}'s file has version {version.Number}, which is newer than this " +
                $"runtime's {known}. Export the whole package again.");

        public static FormatException Damaged(Exception cause) => new FormatException(
            "The detector's file is damaged, or has been edited. Export it again.", cause);

        ModelInput ReadInput(Json input)
        {
            int role = Array.IndexOf(Roles, input["role"].Text);
            var kind = (InputKind)Array.IndexOf(Kinds, input["kind"].Text);
            int register = input["register"].Integer;
            int last = Program.Inputs.Length - (kind == InputKind.Part ? 7 : 1);
            if (role < 0 || kind < 0 || register < 0 || register > last)
                throw Json.Expected("an input");
            return new ModelInput
            {
                Role = (InputRole)role, Kind = kind, Name = input["name"].Text, Register = register,
            };
        }

        ModelRule ReadScore(Json score) =>
            new ModelRule { Name = score["name"].Text, Points = Program.Register(score["points"]) };

        ModelRule ReadTrigger(Json trigger) => new ModelRule
        {
            Name = trigger["name"].Text,
            Fired = Program.Register(trigger["fired"]),
            Released = Program.Register(trigger["released"]),
        };
    }
}
