using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace BodyLanguage
{
    /// <summary>A 32-bit number and its bits. BitConverter would allocate an array.</summary>
    [StructLayout(LayoutKind.Explicit)]
    internal struct FloatBits
    {
        [FieldOffset(0)] public float Number;
        [FieldOffset(0)] public int Bits;
    }

    /// <summary>Encodes a bundle of Open Sound Control messages.</summary>
    internal sealed class OscWriter
    {
        public const string Bundle = "#bundle";

        public readonly ByteBuffer Packet = new ByteBuffer(4096);

        readonly ByteBuffer tags = new ByteBuffer(256), values = new ByteBuffer(1024);

        public bool HasMessages { get; private set; }

        public void StartBundle()
        {
            Packet.Count = 0;
            HasMessages = false;
            AddText(Packet, Bundle);
            // This time tag means "at once".
            AddBits(Packet, 1, 8);
        }

        public void Add(string text)
        {
            tags.Add('s');
            AddText(values, text);
        }

        public void Add(float number)
        {
            tags.Add('f');
            AddBits(values, new FloatBits { Number = number }.Bits, 4);
        }

        public void Add(double time)
        {
            tags.Add('d');
            AddBits(values, BitConverter.DoubleToInt64Bits(time), 8);
        }

        /// <summary>Add a message that has the values added since the last one.</summary>
        public void EndMessage(string address)
        {
            int start = Packet.Count;
            AddBits(Packet, 0, 4);
            AddText(Packet, address);
            Packet.Add(',');
            MoveToPacket(tags);
            Pad(Packet);
            MoveToPacket(values);
            int end = Packet.Count;
            Packet.Count = start;
            AddBits(Packet, end - start - 4, 4);
            Packet.Count = end;
            HasMessages = true;
        }

        void MoveToPacket(ByteBuffer from)
        {
            for (int n = 0; n < from.Count; n++) Packet.Add(from.Bytes[n]);
            from.Count = 0;
        }

        static void AddText(ByteBuffer to, string text)
        {
            to.Add(text.Replace('\0', ' '));
            Pad(to);
        }

        static void Pad(ByteBuffer buffer)
        {
            do buffer.Add('\0');
            while (buffer.Count % 4 != 0);
        }

        static void AddBits(ByteBuffer to, long bits, int size)
        {
            for (int n = size - 1; n >= 0; n--) to.Add((byte)((bits >> 8 * n) & 0xFF));
        }
    }

    /// <summary>Decodes messages of texts and numbers, and skips any that it cannot read.</summary>
    internal sealed class OscReader
    {
        const int MostValues = 8, BundleHeaderBytes = 16, Deepest = 4;

        /// <summary>The values of the message in hand. A number's text is null.</summary>
        public readonly string[] Texts = new string[MostValues];
        public readonly double[] Numbers = new double[MostValues];

        readonly Action<string> takeMessage;

        // Decoding a text allocates, so each one is kept under a hash of its bytes.
        readonly Dictionary<long, string> knownTexts = new Dictionary<long, string>();
        int count, place;

        /// <param name="takeMessage">It is given the address of each message.</param>
        public OscReader(Action<string> takeMessage)
        {
            this.takeMessage = takeMessage;
        }

        /// <summary>
        /// Return whether the values are of these kinds: s for text, n for a number.
        /// </summary>
        public bool HasKinds(string kinds)
        {
            if (kinds.Length != count) return false;
            for (int n = 0; n < count; n++)
            {
                if ((kinds[n] == 's') != (Texts[n] != null)) return false;
            }
            return true;
        }

        /// <summary>Read the message or the bundle that lies from `start` up to `end`.</summary>
        public void Read(byte[] packet, int start, int end, int depth = 0)
        {
            place = start;
            string address = ReadText(packet, end);
            if (address != OscWriter.Bundle)
            {
                if (address != null && ReadValues(packet, end)) takeMessage(address);
                return;
            }
            for (int next = start + BundleHeaderBytes; next + 4 <= end && depth < Deepest;)
            {
                long size = Bits(packet, next, 4);
                if (size > end - next - 4) return;
                Read(packet, next + 4, next + 4 + (int)size, depth + 1);
                next += 4 + (int)size;
            }
        }

        bool ReadValues(byte[] packet, int end)
        {
            string tags = ReadText(packet, end);
            if (string.IsNullOrEmpty(tags) || tags.Length > MostValues + 1) return false;
            for (count = 0; count < tags.Length - 1; count++)
            {
                char tag = tags[count + 1];
                Texts[count] = tag == 's' ? ReadText(packet, end) : null;
                if (Texts[count] != null) continue;
                int size = tag == 'd' ? 8 : 4;
                if ("dfi".IndexOf(tag) < 0 || place + size > end) return false;
                long bits = Bits(packet, place, size);
                int word = unchecked((int)bits);
                place += size;
                if (tag == 'd') Numbers[count] = BitConverter.Int64BitsToDouble(bits);
                else Numbers[count] = tag == 'f' ? new FloatBits { Bits = word }.Number : word;
                if (double.IsNaN(Numbers[count]) || double.IsInfinity(Numbers[count])) return false;
            }
            return true;
        }

        /// <summary>Return the next text, or null if it is cut short.</summary>
        string ReadText(byte[] packet, int end)
        {
            int start = place, length = 0;
            // This is the 64-bit FNV-1a hash.
            long hash = unchecked((long)0xCBF29CE484222325);
            for (; start + length < end && packet[start + length] != 0; length++)
                hash = unchecked((hash ^ packet[start + length]) * 0x100000001B3);
            place += length + 4 - length % 4;
            if (place > end) return null;
            if (knownTexts.TryGetValue(hash, out string text)) return text;
            if (knownTexts.Count >= Names.MostCached) knownTexts.Clear();
            return knownTexts[hash] = Encoding.UTF8.GetString(packet, start, length);
        }

        static long Bits(byte[] packet, int start, int size)
        {
            long bits = 0;
            for (int n = 0; n < size; n++) bits = bits << 8 | packet[start + n];
            return bits;
        }
    }
}
