// Declares the part of Unity's API that the package and its sample use, with just enough behaviour
// to run them. Every public name in a Unity namespace is Unity's own, with Unity's signature, so
// check any that you add against Unity's scripting reference. StandIn.cs has the tests' controls.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
        internal bool IsDestroyed;

        public static void Destroy(Object obj) => StandIn.Destroy(obj);

        // As in Unity, a destroyed object equals null.
        public static bool operator ==(Object x, Object y) => ReferenceEquals(Alive(x), Alive(y));
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => this == other as Object;
        public override int GetHashCode() => base.GetHashCode();

        static object Alive(Object x) => (object)x == null || x.IsDestroyed ? null : x;
    }

    public enum PrimitiveType { Sphere }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        bool isActive = true;

        public GameObject(string name)
        {
            transform = AddComponent<Transform>();
        }

        public Transform transform { get; }

        public bool activeInHierarchy =>
            isActive && !IsDestroyed && (transform.Parent?.gameObject.activeInHierarchy ?? true);

        public static GameObject CreatePrimitive(PrimitiveType type) =>
            new GameObject("").AddComponent<Renderer>().gameObject;

        public void SetActive(bool value)
        {
            isActive = value;
            StandIn.SendEnablings();
        }

        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        public Component AddComponent(Type componentType)
        {
            var component = (Component)Activator.CreateInstance(componentType, true);
            component.gameObject = this;
            Components.Add(component);
            if (component is MonoBehaviour) StandIn.Register((MonoBehaviour)component);
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => TryGetComponent(out T found) ? found : default(T);

        public bool TryGetComponent<T>(out T component)
        {
            component = default(T);
            foreach (object one in gameObject.Components)
            {
                if (one is T) component = (T)one;
            }
            return component != null;
        }
    }

    public class Behaviour : Component
    {
        public bool isActiveAndEnabled => gameObject.activeInHierarchy;
    }

    public class MonoBehaviour : Behaviour { }

    public sealed class Camera : Behaviour { }

    public class Renderer : Component
    {
        public Material material { get; set; } = new Material();
    }

    public class Material : Object
    {
        internal Material() { }

        public Color color { get; set; }
    }

    public class TextAsset : Object
    {
        public TextAsset(string text)
        {
            this.text = text;
        }

        public string text { get; }
    }

    /// <summary>This one takes no account of scale.</summary>
    public class Transform : Component
    {
        internal Transform Parent;

        protected Transform() { }

        public Vector3 localPosition { get; set; }
        public Vector3 localScale { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;

        public Vector3 position
        {
            get { return Origin + Frame * localPosition; }
            set { localPosition = Quaternion.Inverse(Frame) * (value - Origin); }
        }

        public Quaternion rotation
        {
            get { return Frame * localRotation; }
            set { localRotation = Quaternion.Inverse(Frame) * value; }
        }

        Vector3 Origin => Parent?.position ?? default(Vector3);
        Quaternion Frame => Parent?.rotation ?? Quaternion.identity;

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            if (worldPositionStays) throw new NotSupportedException();
            Parent = parent;
        }

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation)
        {
            this.position = position;
            this.rotation = rotation;
        }
    }

    /// <summary>This one has two layers, and every state is on the second.</summary>
    public class Animator : Behaviour
    {
        static readonly List<string> Names = new List<string>();

        public int layerCount => 2;

        public static int StringToHash(string name)
        {
            if (!Names.Contains(name)) Names.Add(name);
            return Names.IndexOf(name);
        }

        public bool HasState(int layerIndex, int stateID) => layerIndex == 1;

        public void CrossFadeInFixedTime(
            int stateHashName, float fixedTransitionDuration, int layer) =>
            StandIn.Write("fade", Names[stateHashName], fixedTransitionDuration, layer);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public static Vector3 operator +(Vector3 a, Vector3 b) =>
            new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator -(Vector3 a, Vector3 b) =>
            new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.w = w;
        }

        public static Quaternion identity => new Quaternion(0, 0, 0, 1);

        /// <summary>It turns about z, then x, and then y.</summary>
        public static Quaternion Euler(float x, float y, float z) =>
            About(0, 1, 0, y) * About(1, 0, 0, x) * About(0, 0, 1, z);

        public static Quaternion Inverse(Quaternion rotation) =>
            new Quaternion(-rotation.x, -rotation.y, -rotation.z, rotation.w);

        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(
            a.w * b.x + b.w * a.x + (a.y * b.z - a.z * b.y),
            a.w * b.y + b.w * a.y + (a.z * b.x - a.x * b.z),
            a.w * b.z + b.w * a.z + (a.x * b.y - a.y * b.x),
            a.w * b.w - (a.x * b.x + a.y * b.y + a.z * b.z));

        public static Vector3 operator *(Quaternion rotation, Vector3 point)
        {
            Quaternion q = rotation * new Quaternion(point.x, point.y, point.z, 0);
            q *= Inverse(rotation);
            return new Vector3(q.x, q.y, q.z);
        }

        static Quaternion About(float x, float y, float z, float degrees)
        {
            float half = degrees / Mathf.Rad2Deg / 2, sine = (float)Math.Sin(half);
            return new Quaternion(x * sine, y * sine, z * sine, Mathf.Cos(half));
        }
    }

    public struct Color
    {
        public float r, g, b;

        public Color(float r, float g, float b)
        {
            this.r = r;
            this.g = g;
            this.b = b;
        }

        public static Color gray => new Color(0.5f, 0.5f, 0.5f);

        public static Color Lerp(Color a, Color b, float t) =>
            new Color(a.r + t * (b.r - a.r), a.g + t * (b.g - a.g), a.b + t * (b.b - a.b));
    }

    public struct Mathf
    {
        public const float PI = (float)Math.PI, Rad2Deg = 180 / PI;

        public static float Atan2(float y, float x) => (float)Math.Atan2(y, x);
        public static float Cos(float f) => (float)Math.Cos(f);
        public static float Exp(float power) => (float)Math.Exp(power);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static float Clamp01(float value) => Math.Max(0, Math.Min(value, 1));

        public static float LerpAngle(float a, float b, float t) =>
            a + DeltaAngle(a, b) * Clamp01(t);

        public static float DeltaAngle(float current, float target) =>
            (float)Math.IEEERemainder(target - current, 360);
    }

    public class Time
    {
        public static float time { get; internal set; }
        public static float deltaTime => unscaledDeltaTime * timeScale;
        public static float unscaledDeltaTime { get; internal set; }
        public static float timeScale { get; set; } = 1;
        public static int frameCount { get; internal set; }
    }

    public class Application
    {
        public static bool isPlaying => true;
        public static string persistentDataPath => Environment.CurrentDirectory;
    }

    public class Debug
    {
        public static bool isDebugBuild => !StandIn.IsReleaseBuild;

        public static void Log(object message) => StandIn.Write("log", message);
        public static void Log(object message, Object context) => Log(message);
        public static void LogWarning(object message, Object context) => LogError(message, context);

        public static void LogError(object message, Object context) =>
            StandIn.Write("error", message);
    }

    public sealed class GUILayoutOption { }

    public class GUILayout
    {
        /// <summary>Every button is being pressed.</summary>
        public static bool Button(string text, params GUILayoutOption[] options) => true;
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order)
        {
            this.order = order;
        }

        public int order { get; }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public class HeaderAttribute : Attribute
    {
        public HeaderAttribute(string header) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class RangeAttribute : Attribute
    {
        public RangeAttribute(float min, float max) { }
    }

    public class IntegratedSubsystem
    {
        public bool running => true;
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0>(T0 arg0);
    public delegate void UnityAction<T0, T1>(T0 arg0, T1 arg1);
    public delegate void UnityAction<T0, T1, T2>(T0 arg0, T1 arg1, T2 arg2);

    [Serializable]
    public class UnityEvent<T0>
    {
        UnityAction<T0> calls;

        public void AddListener(UnityAction<T0> call) => calls += call;
        public void Invoke(T0 arg0) => calls?.Invoke(arg0);
    }

    [Serializable]
    public class UnityEvent<T0, T1>
    {
        UnityAction<T0, T1> calls;

        public void AddListener(UnityAction<T0, T1> call) => calls += call;
        public void Invoke(T0 arg0, T1 arg1) => calls?.Invoke(arg0, arg1);
    }

    [Serializable]
    public class UnityEvent<T0, T1, T2>
    {
        UnityAction<T0, T1, T2> calls;

        public void AddListener(UnityAction<T0, T1, T2> call) => calls += call;
        public void Invoke(T0 arg0, T1 arg1, T2 arg2) => calls?.Invoke(arg0, arg1, arg2);
    }
}

namespace UnityEngine.XR
{
    public enum XRNode { Head = 3, LeftHand, RightHand }

    public class XRInputSubsystem : IntegratedSubsystem
    {
        internal static readonly XRInputSubsystem Only = new XRInputSubsystem();

        public event Action<XRInputSubsystem> trackingOriginUpdated;

        internal void Recentre() => trackingOriginUpdated?.Invoke(this);
    }

    public struct InputFeatureUsage<T> { }

    public static class CommonUsages
    {
        public static InputFeatureUsage<bool> isTracked;
        public static InputFeatureUsage<float> trigger, grip;
    }

    public struct InputDevice
    {
        internal bool IsTracked;
        internal float Press;

        public bool isValid { get; internal set; }
        public XRInputSubsystem subsystem => isValid ? XRInputSubsystem.Only : null;

        public bool TryGetFeatureValue(InputFeatureUsage<bool> usage, out bool value)
        {
            value = IsTracked;
            return isValid;
        }

        public bool TryGetFeatureValue(InputFeatureUsage<float> usage, out float value)
        {
            value = Press;
            return isValid;
        }
    }

    public class InputDevices
    {
        internal static readonly InputDevice[] All = new InputDevice[6];

        public static InputDevice GetDeviceAtXRNode(XRNode node) => All[(int)node];
    }
}
