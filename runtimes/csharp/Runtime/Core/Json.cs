using System;
using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>A JSON value. Asking it for the wrong type throws a FormatException.</summary>
    internal struct Json
    {
        const double LargestTerm = 1e4;
        const int PlaceWeights = 7;

        // A number is kept apart from the other types, since a large model has millions of them.
        readonly double number;
        readonly object content;

        public Json(double number)
        {
            this.number = number;
            content = null;
            IsNumber = true;
        }

        public Json(string text) : this((object)text) { }

        public Json(List<Json> items) : this((object)items) { }

        public Json(List<KeyValuePair<string, Json>> members) : this((object)members) { }

        Json(object content)
        {
            number = 0;
            this.content = content;
            IsNumber = false;
        }

        public bool IsNumber { get; }

        public bool IsNull => !IsNumber && content == null;

        /// <summary>The number, which is 1 for true and 0 for false.</summary>
        public double Number => IsNumber ? number : throw Expected("a number");

        public int Integer =>
            Math.Abs(Number) <= int.MaxValue ? (int)number : throw Expected("a smaller number");

        public string Text => content as string ?? throw Expected("a text");

        public List<Json> Items => content as List<Json> ?? throw Expected("a list");

        public List<KeyValuePair<string, Json>> Members =>
            content as List<KeyValuePair<string, Json>> ?? throw Expected("an object");

        /// <summary>The member with this key, or a null value if there is none.</summary>
        public Json this[string key]
        {
            get
            {
                var members = content as List<KeyValuePair<string, Json>>;
                return members == null ? default(Json) : members.Find(x => x.Key == key).Value;
            }
        }

        public bool IsText(string text) => content as string == text;

        /// <summary>Convert each item of a list.</summary>
        public T[] Each<T>(Converter<Json, T> convert) => Items.ConvertAll(convert).ToArray();

        public double[] Numbers() => Each(item => item.Number);

        public string[] Texts() => Each(item => item.Text);

        /// <summary>Return a weighted sum of all that the value holds.</summary>
        public double Checksum()
        {
            double sum = 0;
            if (content is string)
            {
                foreach (char letter in Text) sum += letter < 128 ? letter : 0;
            }
            else if (content is List<Json>)
            {
                int place = 0;
                foreach (Json item in Items) sum += (1 + place++ % PlaceWeights) * item.Checksum();
            }
            else if (content != null)
            {
                foreach (var x in Members) sum += new Json(x.Key).Checksum() + x.Value.Checksum();
            }
            else
            {
                sum = Math.Min(Math.Max(number, -LargestTerm), LargestTerm);
            }
            return sum;
        }

        public static FormatException Expected(string what) =>
            new FormatException("The JSON lacks " + what + " where one is due.");
    }
}
