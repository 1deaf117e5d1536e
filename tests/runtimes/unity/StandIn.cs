// Stands in for Unity's player: it sends scripts their messages, in Unity's order.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text;
using UnityEngine;
using UnityEngine.XR;

public static class StandIn
{
    sealed class Script
    {
        public MonoBehaviour Behaviour;
        public bool IsEnabled, HasStarted;
        public Action Start, Update, LateUpdate;
        public int Order;
    }

    const BindingFlags Hidden = BindingFlags.Instance | BindingFlags.NonPublic;

    public static readonly StringBuilder Lines = new StringBuilder();
    public static bool IsReleaseBuild;

    static Script[] scripts = new Script[0];

    public static void Write(params object[] words)
    {
        var texts = words.Select(word => Convert.ToString(word, CultureInfo.InvariantCulture));
        Lines.Append(string.Join("\t", texts)).Append('\n');
    }

    /// <summary>Run one frame. It allocates nothing of its own.</summary>
    public static void Frame(float seconds)
    {
        Time.unscaledDeltaTime = seconds;
        Time.time += Time.deltaTime;
        Time.frameCount++;
        for (int n = 0; n < scripts.Length; n++)
        {
            Script script = scripts[n];
            if (!script.IsEnabled || script.HasStarted) continue;
            script.HasStarted = true;
            script.Start?.Invoke();
            // It may have added scripts, which start in this frame too.
            n = -1;
        }
        foreach (Script script in scripts)
        {
            if (script.IsEnabled) script.Update?.Invoke();
        }
        foreach (Script script in scripts)
        {
            if (script.IsEnabled) script.LateUpdate?.Invoke();
        }
    }

    public static void Send(MonoBehaviour to, string message, params object[] values) =>
        to.GetType().GetMethod(message, Hidden)?.Invoke(to, values);

    public static void SetDevice(XRNode node, bool isTracked, float press) =>
        InputDevices.All[(int)node] =
            new InputDevice { isValid = true, IsTracked = isTracked, Press = press };

    public static void RecentreHeadset() => XRInputSubsystem.Only.Recentre();

    public static void Quit()
    {
        foreach (Script script in scripts) Destroy(script.Behaviour.gameObject);
    }

    internal static void Register(MonoBehaviour behaviour)
    {
        var script = new Script
        {
            Behaviour = behaviour,
            Start = Message(behaviour, "Start"),
            Update = Message(behaviour, "Update"),
            LateUpdate = Message(behaviour, "LateUpdate"),
            Order = behaviour.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0,
        };
        scripts = scripts.Concat(new[] { script }).OrderBy(one => one.Order).ToArray();
        SendEnablings();
    }

    internal static void Destroy(UnityEngine.Object destroyed)
    {
        if (destroyed == null) return;
        destroyed.IsDestroyed = true;
        SendEnablings();
        foreach (Component one in (destroyed as GameObject)?.Components ?? new List<Component>())
        {
            if (one is MonoBehaviour) Send((MonoBehaviour)one, "OnDestroy");
            one.IsDestroyed = true;
        }
    }

    internal static void SendEnablings()
    {
        foreach (Script script in scripts)
        {
            if (script.IsEnabled == script.Behaviour.isActiveAndEnabled) continue;
            script.IsEnabled = !script.IsEnabled;
            Send(script.Behaviour, script.IsEnabled ? "OnEnable" : "OnDisable");
        }
    }

    static Action Message(MonoBehaviour to, string name) =>
        (Action)to.GetType().GetMethod(name, Hidden)?.CreateDelegate(typeof(Action), to);
}
