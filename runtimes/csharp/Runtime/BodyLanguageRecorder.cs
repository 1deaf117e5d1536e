using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using UnityEngine;

namespace BodyLanguage
{
    /// <summary>Records the actors to .csv files that the workbench imports as they are.</summary>
    [AddComponentMenu("Body Language/Body Language Recorder")]
    [DefaultExecutionOrder(BodyLanguageDetector.AfterOtherScripts)]
    public sealed class BodyLanguageRecorder : MonoBehaviour
    {
        const int LongestNamePart = 30;

        [Tooltip("The people and the character to record. If the list is empty, all are recorded.")]
        public List<BodyLanguageActor> actors = new List<BodyLanguageActor>();

        [Tooltip("The participant's code, such as P01. Use one code for all of a person's takes.")]
        public string participant = "";

        [Tooltip("The part of the game or of the study that is being recorded.")]
        public string stage = "";

        [Tooltip("Start a recording when the game starts.")]
        public bool recordOnStart = true;

        [Tooltip("Where the files go: a full path, or a folder in Application.persistentDataPath.")]
        public string folder = "Recordings";

        [Tooltip("A recording has started. It gives the file's path.")]
        public TextEvent onStarted = new TextEvent();

        [Tooltip("A recording has stopped. It gives the file's path.")]
        public TextEvent onStopped = new TextEvent();

        FileStream file;
        Recorder recorder;
        ActorFeed feed;

        public bool IsRecording => file != null;

        /// <summary>The path of the latest recording, or "" before the first.</summary>
        public string FilePath { get; private set; } = "";

        /// <summary>Set the next recording's participant, as from an input field.</summary>
        public void SetParticipant(string code) => participant = code;

        /// <summary>Set the next recording's stage, as from a UnityEvent.</summary>
        public void SetStage(string title) => stage = title;

        /// <summary>End any recording that is under way, and start one in a new file.</summary>
        public void StartRecording()
        {
            StopRecording();
            if (!isActiveAndEnabled)
            {
                ShowProblem("The recorder cannot start while it is disabled.");
                return;
            }
            try
            {
                CreateFile();
            }
            catch (Exception error) when (IsFileError(error) || error is ArgumentException)
            {
                ShowProblem("The recording could not start. " + error.Message);
                return;
            }
            var about = new Dictionary<string, string>
            {
                ["participant"] = participant, ["stage"] = stage,
            };
            recorder = new Recorder(file, BodyLanguageDetector.Axes, about);
            feed = new ActorFeed(recorder, this);
            Debug.Log("Body Language: recording to " + FilePath, this);
            onStarted.Invoke(FilePath);
        }

        /// <summary>Write what is still held, and close the file.</summary>
        public void StopRecording()
        {
            if (!IsRecording) return;
            try
            {
                using (file)
                {
                    feed.PassLastMoment();
                    recorder.Flush();
                }
            }
            catch (Exception error) when (IsFileError(error))
            {
                ShowWriteProblem(error);
            }
            feed.Close();
            file = null;
            onStopped.Invoke(FilePath);
        }

        void Start()
        {
            if (recordOnStart && !IsRecording) StartRecording();
        }

        // Unity calls this when the game quits, too.
        void OnDisable() => StopRecording();

        void OnApplicationPause(bool isPaused)
        {
            if (isPaused) Write(false);
        }

        void LateUpdate() => Write(true);

        /// <summary>
        /// Record this frame. If there is none, as in a pause, write what is held.
        /// </summary>
        void Write(bool hasFrame)
        {
            try
            {
                if (IsRecording && !(hasFrame && feed.Pass(actors))) recorder.Flush();
            }
            catch (Exception error) when (IsFileError(error))
            {
                ShowWriteProblem(error);
                StopRecording();
            }
        }

        void CreateFile()
        {
            string place = Path.GetFullPath(Path.Combine(Application.persistentDataPath, folder));
            string date =
                DateTime.Now.ToString("yyyy-MM-dd_HH-mm-ss", CultureInfo.InvariantCulture);
            string stem = Path.Combine(place, NamePart(participant) + NamePart(stage) + date);
            string path = stem + ".csv";
            Directory.CreateDirectory(place);
            for (int take = 2; File.Exists(path); take++) path = stem + "_" + take + ".csv";
            file = new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read);
            FilePath = path;
        }

        static string NamePart(string text)
        {
            if (string.IsNullOrWhiteSpace(text)) return "";
            char[] letters = text.ToCharArray(0, Math.Min(text.Length, LongestNamePart));
            letters = Array.ConvertAll(letters, x => char.IsLetterOrDigit(x) ? x : '_');
            return new string(letters) + "_";
        }

        static bool IsFileError(Exception error) =>
            error is IOException || error is UnauthorizedAccessException ||
            error is NotSupportedException;

        void ShowWriteProblem(Exception error) => ShowProblem(
            $"{FilePath} keeps what was recorded, but cannot take more. {error.Message}");

        void ShowProblem(string message) => Debug.LogError("Body Language: " + message, this);
    }
}
