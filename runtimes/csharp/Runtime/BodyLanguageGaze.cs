using UnityEngine;

namespace BodyLanguage
{
    /// <summary>
    /// Turns the character's eyes, head and body to whom a detector chooses, on top of any
    /// animation. The turn is taken off before the next frame, and detectors never see it.
    /// </summary>
    [AddComponentMenu("Body Language/Body Language Gaze")]
    [DefaultExecutionOrder(-BodyLanguageDetector.AfterOtherScripts)]
    public sealed class BodyLanguageGaze : MonoBehaviour
    {
        /// <summary>A bone's rotation before this frame's turn.</summary>
        struct Rest
        {
            public Transform Bone;
            public Quaternion Local, World;
        }

        [Tooltip("The detector that chooses whom to look at.")]
        public BodyLanguageDetector detector;

        [Tooltip("The bone or object that turns the body. It may be left empty.")]
        public Transform body;

        [Tooltip("The bone or object that turns the head. It may be left empty.")]
        public Transform head;

        [Tooltip("The bone or object that turns the left eye. It may be left empty.")]
        public Transform leftEye;

        [Tooltip("The bone or object that turns the right eye. It may be left empty.")]
        public Transform rightEye;

        [Tooltip("How much of the turn is applied. Lower it to leave the bones to an animation.")]
        [Range(0, 1)]
        public float weight = 1;

        [Tooltip("The seconds over which the model's ten steps a second are smoothed.")]
        [Range(0.01f, 0.5f)]
        public float smoothing = 0.08f;

        [Tooltip("The character looks at someone else. It gives their name, or \"\" for nobody.")]
        public TextEvent onTargetChanged = new TextEvent();

        readonly Rest[] rests = new Rest[4];
        Gaze shown;
        bool hasWarned;

        /// <summary>The name of the person whom the character looks at, or "" for nobody.</summary>
        public string Target { get; private set; } = "";

        // These come before other scripts' methods and the animation, which thus see no turn.
        void FixedUpdate() => Restore();

        void Update() => Restore();

        void OnDisable() => Restore();

        void LateUpdate()
        {
            if (detector == null)
            {
                if (!hasWarned) Debug.LogError("Body Language: give the gaze a detector.", this);
                hasWarned = true;
                return;
            }
            Gaze goal = detector.Answers?.Gaze ?? default(Gaze);
            float seconds = Time.timeScale == 0 ? 0 : Time.unscaledDeltaTime;
            EaseTowards(goal, 1 - Mathf.Exp(-seconds / Mathf.Max(smoothing, 0.001f)));
            BodyLanguageActor character = detector.FindActor(Names.Character);
            if (character != null)
            {
                character.HoldPoses();
                TurnBones(character.Facing);
            }
            if (Target == (goal.Target ?? "")) return;
            Target = goal.Target ?? "";
            onTargetChanged.Invoke(Target);
        }

        void EaseTowards(Gaze goal, float share)
        {
            shown.BodyYaw = Mathf.LerpAngle(shown.BodyYaw, goal.BodyYaw, share);
            shown.HeadYaw = Mathf.LerpAngle(shown.HeadYaw, goal.HeadYaw, share);
            shown.HeadPitch = Mathf.LerpAngle(shown.HeadPitch, goal.HeadPitch, share);
            shown.EyeYaw = Mathf.LerpAngle(shown.EyeYaw, goal.EyeYaw, share);
            shown.EyePitch = Mathf.LerpAngle(shown.EyePitch, goal.EyePitch, share);
        }

        void TurnBones(float facing)
        {
            // Every angle is measured from the facing, so all rests are read before any bone turns.
            rests[0] = RestOf(body);
            rests[1] = RestOf(head);
            rests[2] = RestOf(leftEye);
            rests[3] = RestOf(rightEye);
            Turn(rests[0], facing, shown.BodyYaw, 0);
            Turn(rests[1], facing, shown.HeadYaw, shown.HeadPitch);
            Turn(rests[2], facing, shown.EyeYaw, shown.EyePitch);
            Turn(rests[3], facing, shown.EyeYaw, shown.EyePitch);
        }

        static Rest RestOf(Transform bone) => bone == null
            ? default(Rest)
            : new Rest { Bone = bone, Local = bone.localRotation, World = bone.rotation };

        /// <summary>Turn a bone in the world's frame, so that its own axes do not matter.</summary>
        void Turn(Rest rest, float facing, float yaw, float pitch)
        {
            if (rest.Bone == null) return;
            // Unity's angles rise to the right and downwards, and the model's the other way.
            float rightwards = weight * Mathf.DeltaAngle(yaw, 0);
            Quaternion looking = Quaternion.Euler(-weight * pitch, facing + rightwards, 0);
            rest.Bone.rotation = looking * Quaternion.Euler(0, -facing, 0) * rest.World;
        }

        void Restore()
        {
            for (int n = 0; n < rests.Length; n++)
            {
                if (rests[n].Bone != null) rests[n].Bone.localRotation = rests[n].Local;
                rests[n].Bone = null;
            }
        }
    }
}
