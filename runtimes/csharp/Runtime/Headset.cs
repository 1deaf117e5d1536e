using System;
using UnityEngine.XR;

namespace BodyLanguage
{
    /// <summary>Reads what Unity's XR says of the local headset and its controllers.</summary>
    internal sealed class Headset
    {
        readonly Action<XRInputSubsystem> onRecentred;
        XRInputSubsystem subsystem;

        public Headset(Action recentre)
        {
            onRecentred = _ => recentre();
        }

        /// <summary>Listen for recentring. XR may start, or start again, at any frame.</summary>
        public void Listen()
        {
            if (subsystem != null && subsystem.running) return;
            StopListening();
            InputDevice device = InputDevices.GetDeviceAtXRNode(XRNode.Head);
            if (device.isValid) subsystem = device.subsystem;
            if (subsystem != null) subsystem.trackingOriginUpdated += onRecentred;
        }

        public void StopListening()
        {
            if (subsystem != null) subsystem.trackingOriginUpdated -= onRecentred;
            subsystem = null;
        }

        /// <summary>Return whether XR has a device here, and says that it is not tracked.</summary>
        public static bool IsLost(XRNode node) =>
            InputDevices.GetDeviceAtXRNode(node)
                .TryGetFeatureValue(CommonUsages.isTracked, out bool isTracked) && !isTracked;

        /// <summary>Return how far a controller's button is pressed, or NaN.</summary>
        public static float Press(XRNode hand, InputFeatureUsage<float> button) =>
            InputDevices.GetDeviceAtXRNode(hand).TryGetFeatureValue(button, out float press)
                ? press
                : float.NaN;
    }
}
