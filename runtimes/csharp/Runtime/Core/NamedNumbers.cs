using System;

namespace BodyLanguage
{
    /// <summary>
    /// A few numbers by name. Unlike a Dictionary, it keeps their order of arrival.
    /// </summary>
    internal sealed class NamedNumbers
    {
        string[] names = new string[8];
        double[] numbers = new double[8];

        public int Count { get; private set; }

        public string NameAt(int index) => names[index];

        public double NumberAt(int index) => numbers[index];

        public bool Has(string name) => IndexOf(name) >= 0;

        public double Get(string name, double otherwise)
        {
            int index = IndexOf(name);
            return index < 0 ? otherwise : numbers[index];
        }

        public void Set(string name, double number)
        {
            int index = IndexOf(name);
            if (index < 0)
            {
                if (Count == names.Length)
                {
                    Array.Resize(ref names, 2 * Count);
                    Array.Resize(ref numbers, 2 * Count);
                }
                names[index = Count++] = name;
            }
            numbers[index] = number;
        }

        /// <summary>Remove a name, and return whether it was there.</summary>
        public bool Remove(string name)
        {
            int index = IndexOf(name);
            if (index < 0) return false;
            Count--;
            Array.Copy(names, index + 1, names, index, Count - index);
            Array.Copy(numbers, index + 1, numbers, index, Count - index);
            return true;
        }

        public void Clear() => Count = 0;

        /// <summary>Return the first name with the highest number, or "".</summary>
        public string Highest()
        {
            int best = 0;
            for (int n = 1; n < Count; n++)
            {
                if (numbers[n] > numbers[best]) best = n;
            }
            return Count > 0 ? names[best] : "";
        }

        int IndexOf(string name)
        {
            for (int n = 0; n < Count; n++)
            {
                if (names[n] == name) return n;
            }
            return -1;
        }
    }
}
