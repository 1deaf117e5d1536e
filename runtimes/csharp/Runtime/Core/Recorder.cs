using System;
using System.Collections.Generic;
using System.IO;

namespace BodyLanguage
{
    /// <summary>
    /// Writes a game's poses, channels and events as a table that the workbench imports as it is.
    /// It hands the text on twice a second, so that a crash loses little.
    /// </summary>
    public sealed class Recorder : PoseReceiver
    {
        const string Header = "time,actor,name,value,px,py,pz,qx,qy,qz,qw\n";
        const int Cells = 11;
        const long Millionths = 1000000;
        const double FlushSeconds = 0.5;

        readonly Moment moment = new Moment();
        readonly ByteBuffer text = new ByteBuffer(1 << 16);
        readonly Dictionary<string, string> textCells = new Dictionary<string, string>();
        readonly Stream file;
        double flushed = Clock.Never;

        /// <param name="file">A new .csv file, which the caller closes after `Flush`.</param>
        /// <param name="axes">The name of the game's axes, such as "unity".</param>
        /// <param name="metadata">Such as the "participant" and the "stage".</param>
        public Recorder(Stream file, string axes, IDictionary<string, string> metadata = null)
        {
            this.file = file;
            text.Add(Header);
            AddField("body language recording", "1");
            AddField("axes", axes);
            if (metadata == null) return;
            foreach (var field in metadata) AddField(field.Key, field.Value);
        }

        public override void SetPart(
            string key, float px, float py, float pz, float qx, float qy, float qz, float qw) =>
            moment.SetPart(key, px, py, pz, qx, qy, qz, qw);

        public override void SetChannel(string key, float value) => moment.SetChannel(key, value);

        /// <summary>The recording keeps the jump, and has the game event "recentred".</summary>
        public override void Recentre(string actor) => SetEvent(actor, "recentred");

        public override void Advance(double time)
        {
            if (!moment.End(time)) return;
            int before = text.Count;
            foreach (string actor in moment.Actors)
            {
                foreach (MomentEntry entry in moment.Entries)
                {
                    if (entry.Count > 0 && entry.Actor == actor) AddRow(entry);
                }
            }
            moment.Clear();
            if (text.Count == before)
            {
                AddNumber(moment.Time);
                EndRow(1);
            }
            if (moment.Time - flushed >= FlushSeconds) Flush();
        }

        /// <summary>Write all that is still held. Call this when the recording ends.</summary>
        public void Flush()
        {
            int count = text.Count;
            text.Count = 0;
            flushed = moment.Time;
            if (count == 0) return;
            file.Write(text.Bytes, 0, count);
            file.Flush();
        }

        void AddField(string name, string value)
        {
            if (string.IsNullOrWhiteSpace(value)) return;
            text.Add(',');
            AddTextCell(name);
            AddTextCell(value);
            EndRow(4);
        }

        void AddRow(MomentEntry entry)
        {
            bool isPart = entry.Count > 1;
            AddNumber(moment.Time);
            AddTextCell(entry.Actor);
            AddTextCell(entry.Name);
            if (isPart) text.Add(',');
            for (int n = 0; n < entry.Count; n++)
            {
                text.Add(',');
                AddNumber(entry.Numbers[n]);
            }
            EndRow(entry.Count + (isPart ? 4 : 3));
        }

        void EndRow(int cellsWritten)
        {
            for (int n = cellsWritten; n < Cells; n++) text.Add(',');
            text.Add('\n');
        }

        /// <summary>Add a number with up to six decimals. ToString would allocate.</summary>
        void AddNumber(double number)
        {
            long rest = (long)(Math.Abs(number) * Millionths + 0.5), unit = Millionths;
            if (number < 0 && rest > 0) text.Add('-');
            while (unit * 10 <= rest) unit *= 10;
            for (; unit >= Millionths || rest > 0; unit /= 10)
            {
                if (unit == Millionths / 10) text.Add('.');
                text.Add((char)('0' + rest / unit));
                rest %= unit;
            }
        }

        /// <summary>
        /// Add a comma and a text, in a form that no spreadsheet runs as a formula.
        /// </summary>
        void AddTextCell(string given)
        {
            if (!textCells.TryGetValue(given, out string cell))
            {
                cell = Names.OnOneLine(given);
                if (cell != "" && "=+-@".IndexOf(cell[0]) >= 0) cell = "'" + cell;
                if (cell.Contains(",") || cell.Contains("\""))
                    cell = "\"" + cell.Replace("\"", "\"\"") + "\"";
                Names.Remember(textCells, given, cell);
            }
            text.Add(',');
            text.Add(cell);
        }
    }
}
