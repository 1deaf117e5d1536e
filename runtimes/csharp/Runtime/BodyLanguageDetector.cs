using System;
using System.Collections.Generic;
using UnityEngine;

namespace BodyLanguage
{
    /// <summary>Runs detector.json on the actors' poses, and raises events.</summary>
    [AddComponentMenu("Body Language/Body Language Detector")]
    [DefaultExecutionOrder(AfterOtherScripts)]
    public sealed class BodyLanguageDetector : MonoBehaviour
    {
        /// <summary>Where the editor finds the model that was exported with this package.</summary>
        public const string PackagedModelPath = "Packages/com.body-language.runtime/detector.json";

        /// <summary>Poses are read once the game's own scripts have moved everything.</summary>
        internal const int AfterOtherScripts = 10000;
        internal const string Axes = "unity";

        const string NoFile = "The detector has no model file. Give it detector.json.";

        [Tooltip("The detector.json of an export for Unity. The live link works without one.")]
        public TextAsset modelFile;

        [Tooltip("The people and the character to follow. If the list is empty, all are followed.")]
        public List<BodyLanguageActor> actors = new List<BodyLanguageActor>();

        [Tooltip("Run the self-test when the game starts, and log its result.")]
        public bool selfTestOnStart;

        [Header("Live link")]
        [Tooltip("Send poses to the workbench's Live page, and use its model while it answers.")]
        public bool useLiveLink;

        [Tooltip("The address of the computer that runs the workbench.")]
        public string host = "127.0.0.1";

        [Tooltip("The port on which the Live page listens.")]
        public int port = 39539;

        [Tooltip("The participant's code, for a recording that is made on the Live page.")]
        public string participant = "";

        [Tooltip("Without this, the link is used only in the editor and in development builds.")]
        public bool linkInReleaseBuilds;

        [Header("Events")]
        [Tooltip("Each of these answers one named trigger, gesture or value, and needs no code.")]
        public List<DetectorResponse> responses = new List<DetectorResponse>();

        [Tooltip("A person's value has changed. It gives their name and the new value.")]
        public TwoTextsEvent onValueChanged = new TwoTextsEvent();

        [Tooltip("A gesture was made. It gives the person's name and the gesture's.")]
        public TwoTextsEvent onGesture = new TwoTextsEvent();

        [Tooltip("A trigger has fired. It gives the person's name and the trigger's.")]
        public TwoTextsEvent onTrigger = new TwoTextsEvent();

        [Tooltip("A trigger has been released. It gives the person's name and the trigger's.")]
        public TwoTextsEvent onRelease = new TwoTextsEvent();

        [Tooltip("A score has changed. It gives the person's name, the score's and its points.")]
        public ScoreEvent onScore = new ScoreEvent();

        [Tooltip("A scale's level has changed. It gives the person's name and the level.")]
        public PersonNumberEvent onLevel = new PersonNumberEvent();

        [Tooltip("It comes at each model frame, with a person's name and their probability.")]
        public PersonNumberEvent onReading = new PersonNumberEvent();

        [Tooltip("It gives each reading's probability alone, for a slider or a light's intensity.")]
        public NumberEvent onProbability = new NumberEvent();

        AnswerSource answers;
        ActorFeed feed;
        LiveLink link;
        UdpConnection connection;
        bool isOpen;

        /// <summary>
        /// The latest answers, such as `Answers.Score("user", "trust")`. It is null while this is
        /// disabled or has neither a usable file nor a link, and is replaced by `Restart`.
        /// </summary>
        public AnswerSource Answers
        {
            get
            {
                if (!isOpen && isActiveAndEnabled) Open();
                return answers;
            }
        }

        /// <summary>Whether the answers come from the workbench at present.</summary>
        public bool IsLive => link != null && link.IsAnswering;

        /// <summary>Return the latest probability of the attitude's last value, or 0.</summary>
        public float Probability(string actor = Names.User) => answers?.Probability(actor) ?? 0;

        /// <summary>Return the actor of whom an event speaks, or null if they have left.</summary>
        public BodyLanguageActor FindActor(string actor) => feed?.Named(actor);

        /// <summary>Forget everyone, and take up a new model file or new link settings.</summary>
        public void Restart()
        {
            ActorFeed old = feed;
            connection?.Close();
            isOpen = false;
            answers = link = null;
            connection = null;
            feed = null;
            old?.Close();
        }

        /// <summary>
        /// Return whether this engine gives the right answers to the file's trace.
        /// </summary>
        /// <param name="message">A sentence or two that give the result.</param>
        public bool RunSelfTest(out string message)
        {
            message = NoFile;
            if (modelFile == null) return false;
            try
            {
                Load();
                SelfTest result = SelfTest.Run(modelFile.text);
                message = result.Message;
                return result.Passed;
            }
            catch (FormatException error)
            {
                message = error.Message;
                return false;
            }
        }

#if UNITY_EDITOR
        void Reset() =>
            modelFile = UnityEditor.AssetDatabase.LoadAssetAtPath<TextAsset>(PackagedModelPath);
#endif

        void Start()
        {
            if (!isOpen) Open();
            if (!selfTestOnStart) return;
            if (RunSelfTest(out string message)) Debug.Log("Body Language: " + message, this);
            else ShowProblem(message);
        }

        void OnDisable() => Restart();

        void LateUpdate()
        {
            if (Answers == null) return;
            if (link != null) link.Participant = participant;
            connection?.Deliver(link);
            feed?.Pass(actors);
        }

        void Open()
        {
            isOpen = true;
            Detector detector = null;
            try
            {
                if (modelFile != null) detector = Load();
                else if (!useLiveLink) ShowProblem(NoFile);
            }
            catch (FormatException error)
            {
                ShowProblem(error.Message);
            }
            answers = detector;
            if (useLiveLink && (Debug.isDebugBuild || linkInReleaseBuilds))
            {
                connection = new UdpConnection(host.Trim(), port, ShowProblem);
                answers = link = new LiveLink(connection.Send, Axes, detector);
            }
            if (answers == null) return;
            feed = new ActorFeed(answers, this);
            RaiseEventsOf(answers);
        }

        Detector Load()
        {
            Detector detector = Detector.FromJson(modelFile.text);
            if (detector.Axes == Axes) return detector;
            throw new FormatException(
                $"The detector's file is for the axes of {detector.Axes}. Export it for Unity.");
        }

        void RaiseEventsOf(AnswerSource source)
        {
            source.ReadingTaken += x =>
            {
                onReading.Invoke(x.Actor, x.Probability);
                onProbability.Invoke(x.Probability);
            };
            source.LevelChanged += x => onLevel.Invoke(x.Actor, x.Level);
            source.ScoreChanged += x => onScore.Invoke(x.Actor, x.Name, x.Points);
            source.ValueChanged += x =>
                Raise(onValueChanged, DetectorResponse.Cause.ValueBecomes, x.Actor, x.Value);
            source.GestureDetected += x =>
                Raise(onGesture, DetectorResponse.Cause.GestureIsMade, x.Actor, x.Name);
            source.TriggerFired += x =>
                Raise(onTrigger, DetectorResponse.Cause.TriggerFires, x.Actor, x.Name);
            source.TriggerReleased += x =>
                Raise(onRelease, DetectorResponse.Cause.TriggerIsReleased, x.Actor, x.Name);
        }

        void Raise(TwoTextsEvent general, DetectorResponse.Cause cause, string actor, string what)
        {
            general.Invoke(actor, what);
            for (int n = 0; n < responses.Count; n++)
            {
                DetectorResponse response = responses[n];
                if (response.when != cause) continue;
                if (string.Equals(response.name, what, StringComparison.OrdinalIgnoreCase))
                    response.then.Invoke(actor);
            }
        }

        void ShowProblem(string message) => Debug.LogError("Body Language: " + message, this);
    }
}
