using System;
using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>A channel that the model reads, and the game's channels that supply it.</summary>
    internal sealed class ChannelInput
    {
        const double Shortest = 0.3, Tallest = 3, Unknown = double.NegativeInfinity;

        public readonly ModelInput Input;

        /// <summary>It is set when a text channel has some text, even another input's.</summary>
        public readonly Track AnyText = new Track(1);
        public Track[] Sources = new Track[0];

        /// <summary>A signal's last value, the height, or 1 for an event that waits.</summary>
        public double Held;

        public ChannelInput(ModelInput input)
        {
            Input = input;
        }

        /// <summary>Update `Held` from the moment's values.</summary>
        public void Hold()
        {
            double value = Unknown;
            foreach (Track source in Sources)
            {
                if (source.IsSet && source.Now[0] > value) value = source.Now[0];
            }
            InputKind kind = Input.Kind;
            if (kind == InputKind.Event && value > 0) Held = 1;
            if (kind == InputKind.Height && Held == 0 && value >= Shortest && value <= Tallest)
                Held = value;
            if (kind == InputKind.Signal && value > Unknown) Held = value;
            else if (kind == InputKind.Signal && AnyText.IsSet) Held = 0;
        }

        public void Write(Clock clock, double[] registers)
        {
            int register = Input.Register;
            if (Input.Kind != InputKind.Channel)
            {
                registers[register] = Held;
                if (Input.Kind == InputKind.Event) Held = 0;
                return;
            }
            double value = Unknown;
            foreach (Track source in Sources)
            {
                if (source.Sample(clock, registers, register) && registers[register] > value)
                    value = registers[register];
            }
            registers[register] = value > Unknown ? value : 0;
        }
    }

    /// <summary>One actor's parts and channels, as far as the model and gaze read them.</summary>
    internal sealed class ActorPoses
    {
        public readonly Part Head;

        readonly Dictionary<string, Part> parts = new Dictionary<string, Part>();
        readonly Dictionary<string, Track> channels = new Dictionary<string, Track>();
        readonly ModelInput[] partInputs;
        readonly Part[] inputParts;
        readonly ChannelInput[] channelInputs;
        Track[] tracks = new Track[0];

        /// <summary>The time of the last moment before a jump.</summary>
        double beforeJump = Clock.Never;

        /// <param name="inputs">The model's inputs that this actor can supply.</param>
        public ActorPoses(ModelInput[] inputs)
        {
            Head = UsePart("head");
            partInputs = Array.FindAll(inputs, input => input.Kind == InputKind.Part);
            inputParts = Array.ConvertAll(partInputs, input => UsePart(input.Name));
            ModelInput[] others = Array.FindAll(inputs, input => input.Kind != InputKind.Part);
            channelInputs = Array.ConvertAll(others, input => new ChannelInput(input));
            foreach (ChannelInput channel in channelInputs)
            {
                if (channel.Input.Kind == InputKind.Signal) Append(ref tracks, channel.AnyText);
            }
        }

        /// <summary>Return the part with this name, which is kept from now on.</summary>
        public Part UsePart(string name)
        {
            if (parts.TryGetValue(name, out Part part)) return part;
            parts[name] = part = new Part();
            Append(ref tracks, part.Position);
            Append(ref tracks, part.Rotation);
            return part;
        }

        /// <summary>Return the game's channel with this name, which is kept from now on.</summary>
        public Track UseChannel(string name)
        {
            if (channels.TryGetValue(name, out Track track)) return track;
            channels[name] = track = new Track(1);
            Append(ref tracks, track);
            foreach (ChannelInput channel in channelInputs)
            {
                if (Names.SuppliesChannel(name, channel.Input.Name))
                    Append(ref channel.Sources, track);
            }
            return track;
        }

        /// <summary>Return the part with this name, or null if nothing reads it.</summary>
        public Part FindPart(string name) => parts.TryGetValue(name, out Part part) ? part : null;

        /// <summary>Return the tracks to set for the game's channel with this name.</summary>
        public Track[] FindChannel(string name)
        {
            var found = new List<Track>();
            bool isRead = channels.ContainsKey(name);
            foreach (ChannelInput channel in channelInputs)
            {
                ModelInput input = channel.Input;
                isRead |= Names.SuppliesChannel(name, input.Name);
                if (input.Kind == InputKind.Signal && Names.SharesTextChannel(name, input.Name))
                    found.Add(channel.AnyText);
            }
            if (isRead) found.Add(UseChannel(name));
            return found.ToArray();
        }

        /// <summary>Take the moment's height, which every frame of the moment may see.</summary>
        public void HoldHeight()
        {
            foreach (ChannelInput channel in channelInputs)
            {
                if (channel.Input.Kind == InputKind.Height) channel.Hold();
            }
        }

        /// <summary>Take the moment's signals and events, which no earlier frame may see.</summary>
        public void HoldSignals()
        {
            foreach (ChannelInput channel in channelInputs)
            {
                InputKind kind = channel.Input.Kind;
                if (kind == InputKind.Signal || kind == InputKind.Event) channel.Hold();
            }
        }

        /// <summary>
        /// Write a position at the clock's frame, and return whether it is known.
        /// </summary>
        public bool SamplePosition(Part part, Clock clock, double[] into, int first)
        {
            // One frame without the parts keeps a jump from looking like a fast movement.
            bool hasJumped = clock.FrameTime - beforeJump <= 1 / clock.Rate + Clock.Tolerance;
            return !hasJumped && part.Position.Sample(clock, into, first);
        }

        /// <summary>Write the inputs at the clock's frame into registers that hold zeros.</summary>
        public void Write(InputRole role, Clock clock, double[] registers)
        {
            for (int n = 0; n < partInputs.Length; n++)
            {
                ModelInput input = partInputs[n];
                Part part = inputParts[n];
                if (input.Role == role && SamplePosition(part, clock, registers, input.Register))
                    part.Rotation.Sample(clock, registers, input.Register + 3);
            }
            foreach (ChannelInput channel in channelInputs)
            {
                if (channel.Input.Role == role) channel.Write(clock, registers);
            }
        }

        public void EndMoment(double time)
        {
            foreach (Track track in tracks) track.EndMoment(time);
        }

        /// <summary>Ignore the parts that were set since the last moment.</summary>
        public void IgnoreParts()
        {
            foreach (Part part in parts.Values) part.Position.IsSet = part.Rotation.IsSet = false;
        }

        /// <param name="time">The time of the last moment before the parts jump.</param>
        public void Recentre(double time)
        {
            beforeJump = time;
            foreach (Part part in parts.Values)
                part.Position.LastTime = part.Rotation.LastTime = Clock.Never;
        }

        /// <summary>Forget the earlier moments, but not the height or what was set since.</summary>
        public void Restart()
        {
            beforeJump = Clock.Never;
            foreach (Track track in tracks) track.LastTime = Clock.Never;
            foreach (ChannelInput channel in channelInputs)
            {
                if (channel.Input.Kind != InputKind.Height) channel.Held = 0;
            }
        }

        static void Append(ref Track[] tracks, Track track)
        {
            Array.Resize(ref tracks, tracks.Length + 1);
            tracks[tracks.Length - 1] = track;
        }
    }
}
