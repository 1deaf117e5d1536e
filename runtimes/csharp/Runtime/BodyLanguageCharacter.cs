using System;
using System.Collections.Generic;
using UnityEngine;

namespace BodyLanguage
{
    /// <summary>Plays a character that was taught on the Teach page.</summary>
    [AddComponentMenu("Body Language/Body Language Character")]
    public sealed class BodyLanguageCharacter : MonoBehaviour
    {
        [Tooltip("One of the .json files in the package's characters folder.")]
        public TextAsset policyFile;

        [Tooltip("The situation at the start, with one CLASS=CHOICE on each line of the list.")]
        public List<string> situation = new List<string>();

        [Tooltip("Its state with the name of a behaviour's clip is played, on any layer.")]
        public Animator animator;

        [Tooltip("The seconds over which one clip fades into the next.")]
        public float blendSeconds = 0.7f;

        [Tooltip("A behaviour has changed. It gives the class, such as head, and the new choice.")]
        public TwoTextsEvent onBehaviour = new TwoTextsEvent();

        Policy policy;
        // Unity would keep this, but not the policy, when it reloads scripts during play.
        [NonSerialized] bool isLoaded;
        double seconds;

        /// <summary>The character's policy, or null if its file was refused.</summary>
        public Policy Policy
        {
            get
            {
                if (!isLoaded) Load();
                return policy;
            }
        }

        /// <summary>Say what the situation is in one class, from the next action on.</summary>
        public void SetSituation(string situationClass, string choice)
        {
            try
            {
                Policy?.SetSituation(situationClass, choice);
            }
            catch (ArgumentException error)
            {
                Debug.LogError("Body Language: " + error.Message, this);
            }
        }

        /// <summary>Set the situation from a UnityEvent, as CLASS=CHOICE.</summary>
        public void Set(string assignment)
        {
            if (Assignment.TrySplit(assignment, this, out string situationClass, out string choice))
                SetSituation(situationClass, choice);
        }

        // The scaled time is used, so that the actions keep pace with their animations.
        void Update() => Policy?.Advance(seconds += Time.deltaTime);

        void Load()
        {
            isLoaded = true;
            try
            {
                if (policyFile == null)
                    throw new FormatException("The character has no policy file.");
                policy = Policy.FromJson(policyFile.text);
            }
            catch (FormatException error)
            {
                Debug.LogError("Body Language: " + error.Message, this);
                return;
            }
            policy.BehaviourChanged += Show;
            situation.ForEach(Set);
        }

        void Show(BehaviourChange change)
        {
            // Unity allows no dot in a state's name, and an avatar's own clip may have one.
            int state = Animator.StringToHash(change.Clip.Replace('.', '_'));
            for (int layer = 0; animator != null && layer < animator.layerCount; layer++)
            {
                if (animator.HasState(layer, state))
                    animator.CrossFadeInFixedTime(state, blendSeconds, layer);
            }
            onBehaviour.Invoke(change.Name, change.Choice);
        }
    }
}
