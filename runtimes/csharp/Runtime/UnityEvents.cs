using System;
using UnityEngine;
using UnityEngine.Events;

namespace BodyLanguage
{
    [Serializable]
    public sealed class TextEvent : UnityEvent<string> { }

    [Serializable]
    public sealed class NumberEvent : UnityEvent<float> { }

    [Serializable]
    public sealed class TwoTextsEvent : UnityEvent<string, string> { }

    [Serializable]
    public sealed class PersonNumberEvent : UnityEvent<string, float> { }

    [Serializable]
    public sealed class ScoreEvent : UnityEvent<string, string, float> { }

    /// <summary>What the game does for one named trigger, gesture or value.</summary>
    [Serializable]
    public sealed class DetectorResponse
    {
        public enum Cause { TriggerFires, TriggerIsReleased, GestureIsMade, ValueBecomes }

        [Tooltip("The name of the trigger, the gesture or the value, as the workbench has it.")]
        public string name = "";

        [Tooltip("What must happen.")]
        public Cause when;

        [Tooltip("What the game does then. It is given the person's name.")]
        public TextEvent then = new TextEvent();
    }
}
