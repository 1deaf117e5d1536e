using System;
using System.Collections.Generic;
using System.Globalization;
using UnityEngine;
using UnityEngine.XR;

namespace BodyLanguage
{
    /// <summary>A person or the character, whose poses go to detectors and recorders.</summary>
    [AddComponentMenu("Body Language/Body Language Actor")]
    public sealed class BodyLanguageActor : MonoBehaviour
    {
        public enum Role { Person, Character }

        [Serializable]
        public sealed class NamedPart
        {
            [Tooltip("The part's name in the workbench, such as torso or gaze.")]
            public string name = "torso";

            [Tooltip("The object that moves with this part.")]
            public Transform transform;
        }

        struct PartPose
        {
            public string Name;
            public Vector3 Position;
            public Quaternion Rotation;
        }

        [Tooltip("A person's body language is read, and the character is whom they meet.")]
        public Role role;

        [Tooltip("Each person needs a name of their own. The character does not use this.")]
        public string personName = Names.User;

        [Tooltip("The player's camera, or the character's head. Its Z axis must point forwards.")]
        public Transform head;

        [Tooltip("The left hand or controller. An empty or inactive one counts as not tracked.")]
        public Transform leftHand;

        [Tooltip("The right hand or controller. An empty or inactive one counts as not tracked.")]
        public Transform rightHand;

        [Tooltip("Any further parts that the model was trained with.")]
        public List<NamedPart> furtherParts = new List<NamedPart>();

        [Tooltip("The height of the standing person's eyes in metres, or 0 if it is not known.")]
        public float height;

        [Tooltip("If the head is a camera, take lost tracking, recentring and buttons from XR.")]
        public bool readsXr = true;

        /// <summary>These are the enabled actors of all scenes.</summary>
        internal static readonly List<BodyLanguageActor> All = new List<BodyLanguageActor>();

        readonly List<PartPose> poses = new List<PartPose>();
        readonly Dictionary<string, float> channels = new Dictionary<string, float>();
        readonly Dictionary<string, string> texts = new Dictionary<string, string>();
        readonly KeyJoiner keys = new KeyJoiner(".");
        Headset headset;
        int heldFrame = -1;
        string givenName, usableName = Names.User;

        /// <summary>It is raised with a game event's name, or with null for recentring.</summary>
        internal static event Action<BodyLanguageActor, string> Announced;

        /// <summary>The name by which detectors and recordings know this actor.</summary>
        public string ActorName
        {
            get
            {
                if (role == Role.Character) return Names.Character;
                if (personName == givenName) return usableName;
                givenName = personName;
                usableName = Names.OnOneLine(personName ?? "").Replace('.', '_');
                return usableName = usableName == "" ? Names.User : usableName;
            }
        }

        /// <summary>The yaw that is reported for the torso, or else the head, in degrees.</summary>
        internal float Facing
        {
            get
            {
                Quaternion q = Quaternion.identity;
                foreach (PartPose pose in poses)
                {
                    if (pose.Name == "head" || pose.Name == "torso") q = pose.Rotation;
                }
                return 2 * Mathf.Atan2(q.y, q.w) * Mathf.Rad2Deg;
            }
        }

        bool WearsHeadset =>
            readsXr && role == Role.Person && head != null && head.TryGetComponent(out Camera _);

        /// <summary>
        /// Set a channel such as "speaking". It keeps the value until it has another.
        /// </summary>
        /// <param name="value">NaN says that the value is no longer known.</param>
        public void SetChannel(string channel, float value) => channels[channel] = value;

        /// <summary>Set a text channel such as "looked_at", until it has another text.</summary>
        public void SetText(string channel, string text) => texts[channel] = text ?? "";

        /// <summary>Set a channel from a UnityEvent, as "speaking=1" or "looked_at=menu".</summary>
        public void Set(string assignment)
        {
            if (!Assignment.TrySplit(assignment, this, out string channel, out string text)) return;
            var culture = CultureInfo.InvariantCulture;
            if (float.TryParse(text, NumberStyles.Float, culture, out float value))
                SetChannel(channel, value);
            else
                SetText(channel, text);
        }

        /// <summary>Say that a game event such as "door opened" happens now.</summary>
        public void SetEvent(string eventName) => Announced?.Invoke(this, eventName ?? "");

        /// <summary>
        /// Call this in the frame of a teleport or a snap turn, which is no movement.
        /// </summary>
        public void Recentre() => Announced?.Invoke(this, null);

        /// <summary>Keep the poses as they are now for the rest of this frame.</summary>
        internal void HoldPoses()
        {
            if (heldFrame != Time.frameCount) ReadPoses();
            heldFrame = Time.frameCount;
        }

        /// <summary>
        /// Give this frame's parts and channels to a detector, a link or a recorder.
        /// </summary>
        internal void PassTo(PoseReceiver receiver)
        {
            if (heldFrame != Time.frameCount) ReadPoses();
            string actor = ActorName;
            foreach (PartPose pose in poses)
            {
                Vector3 p = pose.Position;
                Quaternion q = pose.Rotation;
                receiver.SetPart(keys.Join(actor, pose.Name), p.x, p.y, p.z, q.x, q.y, q.z, q.w);
            }
            // An actor with nothing tracked is still present, so a channel is always mentioned.
            receiver.SetChannel(keys.Join(actor, "height"), height > 0 ? height : float.NaN);
            if (WearsHeadset)
            {
                PassButton(receiver, "left_trigger", XRNode.LeftHand, CommonUsages.trigger);
                PassButton(receiver, "right_trigger", XRNode.RightHand, CommonUsages.trigger);
                PassButton(receiver, "left_grip", XRNode.LeftHand, CommonUsages.grip);
                PassButton(receiver, "right_grip", XRNode.RightHand, CommonUsages.grip);
            }
            foreach (var one in channels) receiver.SetChannel(keys.Join(actor, one.Key), one.Value);
            foreach (var one in texts) receiver.SetText(keys.Join(actor, one.Key), one.Value);
        }

        void OnEnable()
        {
            headset = headset ?? new Headset(Recentre);
            All.Add(this);
        }

        void OnDisable()
        {
            All.Remove(this);
            headset.StopListening();
        }

        void Update()
        {
            if (WearsHeadset) headset.Listen();
            else headset.StopListening();
        }

        void ReadPoses()
        {
            bool isXr = WearsHeadset;
            poses.Clear();
            if (!(isXr && Headset.IsLost(XRNode.Head))) AddPose("head", head);
            if (!(isXr && Headset.IsLost(XRNode.LeftHand))) AddPose("left_hand", leftHand);
            if (!(isXr && Headset.IsLost(XRNode.RightHand))) AddPose("right_hand", rightHand);
            foreach (NamedPart part in furtherParts)
            {
                if (!string.IsNullOrWhiteSpace(part.name)) AddPose(part.name, part.transform);
            }
        }

        void AddPose(string partName, Transform part)
        {
            if (part == null || !part.gameObject.activeInHierarchy) return;
            poses.Add(new PartPose
            {
                Name = partName, Position = part.position, Rotation = part.rotation,
            });
        }

        void PassButton(
            PoseReceiver receiver, string channel, XRNode hand, InputFeatureUsage<float> button) =>
            receiver.SetChannel(keys.Join(ActorName, channel), Headset.Press(hand, button));
    }
}
