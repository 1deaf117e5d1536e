using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace BodyLanguage
{
    /// <summary>Parses JSON in the same way under every culture.</summary>
    internal sealed class JsonReader
    {
        const int Deepest = 32;
        const string EscapeLetters = "\"\\/bfnrt", Escaped = "\"\\/\b\f\n\r\t";

        readonly string text;
        readonly StringBuilder letters = new StringBuilder();
        int place;

        JsonReader(string text)
        {
            this.text = text;
        }

        /// <summary>Return the value that a text holds, or throw a FormatException.</summary>
        public static Json Parse(string text)
        {
            // An editor may have added a byte order mark.
            var reader = new JsonReader((text ?? "").TrimStart('\uFEFF'));
            Json value = reader.ReadValue(0);
            reader.SkipSpaces();
            if (reader.place < reader.text.Length) throw reader.Unexpected();
            return value;
        }

        Json ReadValue(int depth)
        {
            if (depth > Deepest) throw Unexpected();
            if (Take('[')) return ReadList(depth + 1);
            if (Take('{')) return ReadObject(depth + 1);
            if (Take('"')) return new Json(ReadText());
            int start = place;
            while (place < text.Length && IsInWord(text[place])) place++;
            string word = text.Substring(start, place - start);
            if (word == "null") return default(Json);
            if (word == "true" || word == "false") return new Json(word == "true" ? 1 : 0);
            double number;
            var culture = CultureInfo.InvariantCulture;
            if (!double.TryParse(word, NumberStyles.Float, culture, out number)) throw Unexpected();
            if (double.IsNaN(number) || double.IsInfinity(number)) throw Unexpected();
            return new Json(number);
        }

        Json ReadList(int depth)
        {
            var items = new List<Json>();
            while (!Take(']'))
            {
                if (items.Count > 0) Require(',');
                items.Add(ReadValue(depth));
            }
            return new Json(items);
        }

        Json ReadObject(int depth)
        {
            var members = new List<KeyValuePair<string, Json>>();
            while (!Take('}'))
            {
                if (members.Count > 0) Require(',');
                Require('"');
                string key = ReadText();
                Require(':');
                members.Add(new KeyValuePair<string, Json>(key, ReadValue(depth)));
            }
            return new Json(members);
        }

        string ReadText()
        {
            letters.Clear();
            for (char letter = Next(); letter != '"'; letter = Next())
            {
                letters.Append(letter == '\\' ? ReadEscape() : letter);
            }
            return letters.ToString();
        }

        char ReadEscape()
        {
            char letter = Next();
            int index = EscapeLetters.IndexOf(letter);
            if (index >= 0) return Escaped[index];
            if (letter != 'u') throw Unexpected();
            string digits = new string(new[] { Next(), Next(), Next(), Next() });
            var culture = CultureInfo.InvariantCulture;
            return (char)int.Parse(digits, NumberStyles.AllowHexSpecifier, culture);
        }

        char Next() => place < text.Length ? text[place++] : throw Unexpected();

        /// <summary>Skip any spaces, and then the mark if it comes next.</summary>
        bool Take(char mark)
        {
            SkipSpaces();
            if (place == text.Length || text[place] != mark) return false;
            place++;
            return true;
        }

        void Require(char mark)
        {
            if (!Take(mark)) throw Unexpected();
        }

        void SkipSpaces()
        {
            while (place < text.Length && char.IsWhiteSpace(text[place])) place++;
        }

        static bool IsInWord(char letter) =>
            char.IsLetterOrDigit(letter) || letter == '.' || letter == '-' || letter == '+';

        FormatException Unexpected() =>
            new FormatException("The JSON cannot be read at character " + place + ".");
    }
}
