using System;
using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>The workbench's own rules for the names of actors, parts and channels.</summary>
    internal static class Names
    {
        public const string User = "user", Character = "character", EventPrefix = "event:";

        /// <summary>A cache of names is emptied when it holds this many.</summary>
        public const int MostCached = 4096;

        const int Longest = 64;

        /// <summary>
        /// Split a key such as "user.head". The name is on one line, with no dot.
        /// </summary>
        public static void Split(string key, out string actor, out string name)
        {
            int dot = key.IndexOf('.'), end = 0;
            name = OnOneLine(key.Substring(dot + 1).Replace('.', '_'));
            for (int n = 0; n < Longest && end < name.Length; n++)
                end += char.IsSurrogatePair(name, end) ? 2 : 1;
            name = name.Substring(0, end).Trim();
            if (dot < 1 || name == "")
            {
                throw new ArgumentException(
                    $"\"{key}\" is not a name like user.head or user.trigger.");
            }
            actor = key.Substring(0, dot);
        }

        public static string OnOneLine(string text) =>
            string.Join(" ", text.Split((char[])null, StringSplitOptions.RemoveEmptyEntries));

        /// <summary>
        /// Return whether a game's channel supplies the one that the model reads as `name`. Case is
        /// ignored. Any trigger but the left and the right one supplies "trigger". The same holds
        /// for grips.
        /// </summary>
        public static bool SuppliesChannel(string given, string name)
        {
            given = given.ToLowerInvariant();
            if (given == name.ToLowerInvariant()) return true;
            bool isButton = name == "trigger" || name == "grip";
            bool isSided = given == "left_" + name || given == "right_" + name;
            bool isNumber = !given.Contains("=") && !given.Contains(EventPrefix);
            return isButton && given.Contains(name) && !isSided && isNumber;
        }

        /// <summary>Return whether both are texts of one channel, like a=door and a=menu.</summary>
        public static bool SharesTextChannel(string given, string name)
        {
            int length = name.IndexOf('=') + 1;
            return length > 0 && string.CompareOrdinal(given, 0, name, 0, length) == 0;
        }

        /// <summary>Add an item to a cache that must not grow for ever, and return it.</summary>
        public static T Remember<T>(Dictionary<string, T> cache, string key, T item)
        {
            if (cache.Count >= MostCached) cache.Clear();
            return cache[key] = item;
        }
    }

    /// <summary>Joins two names into a key, and allocates only for a pair that is new.</summary>
    internal sealed class KeyJoiner
    {
        readonly Dictionary<string, Dictionary<string, string>> keys =
            new Dictionary<string, Dictionary<string, string>>();
        readonly string between;

        public KeyJoiner(string between)
        {
            this.between = between;
        }

        public string Join(string first, string second)
        {
            if (!keys.TryGetValue(first, out Dictionary<string, string> own))
                own = Names.Remember(keys, first, new Dictionary<string, string>());
            if (own.TryGetValue(second, out string key)) return key;
            return Names.Remember(own, second, first + between + second.Trim());
        }
    }
}
