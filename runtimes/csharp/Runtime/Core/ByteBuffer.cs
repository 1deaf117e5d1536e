using System;
using System.Text;

namespace BodyLanguage
{
    /// <summary>
    /// Bytes that are gathered for a file or a packet, in an array that is reused.
    /// </summary>
    internal sealed class ByteBuffer
    {
        public byte[] Bytes;
        public int Count;

        public ByteBuffer(int capacity)
        {
            Bytes = new byte[capacity];
        }

        public void Add(byte value)
        {
            MakeRoom(1);
            Bytes[Count++] = value;
        }

        public void Add(char ascii) => Add((byte)ascii);

        /// <summary>Add a text as UTF-8.</summary>
        public void Add(string text)
        {
            MakeRoom(3 * text.Length);
            Count += Encoding.UTF8.GetBytes(text, 0, text.Length, Bytes, Count);
        }

        void MakeRoom(int more)
        {
            if (Count + more > Bytes.Length) Array.Resize(ref Bytes, 2 * (Count + more));
        }
    }
}
