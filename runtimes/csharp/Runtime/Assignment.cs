using UnityEngine;

namespace BodyLanguage
{
    /// <summary>Reads "NAME=VALUE", since the Inspector gives a method only one argument.</summary>
    internal static class Assignment
    {
        /// <summary>Split the text, or log what is wrong with it and return false.</summary>
        public static bool TrySplit(string text, Object context, out string name, out string value)
        {
            string[] halves = (text ?? "").Split(new[] { '=' }, 2);
            name = halves[0].Trim();
            value = halves[halves.Length - 1].Trim();
            if (halves.Length == 2 && name != "") return true;
            Debug.LogError($"Body Language: write \"{text}\" as NAME=VALUE.", context);
            return false;
        }
    }
}
