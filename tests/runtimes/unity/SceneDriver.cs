// Builds and plays a scene from a script, in the format of tests/runtimes/scripts.py:
//
//     object NAME [PARENT], add NAME COMPONENT, active NAME BOOL, destroy NAME,
//     place NAME X Y Z PITCH YAW ROLL (all relative to its parent),
//     set NAME FIELD WORD… (a list gains an item), call NAME METHOD WORD…, message NAME METHOD,
//     frames COUNT SECONDS, time-scale NUMBER, release-build, device NODE TRACKED PRESS,
//     recentre-headset, until-live NAME, touch FILE, real-frames COUNT (with time for the network)
//
// These write a line that begins with their own name:
//
//     get NAME PROPERTY, direction NAME (its yaw to the right and its pitch upwards), size NAME
//     (of a recorder's file), allocated COUNT (the bytes that so many frames allocate)
//
// "listen NAME" writes a line for each of its UnityEvents from then on, and "inspect NAME" presses
// its Inspector's button. An object has one script, which its name stands for too.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using BodyLanguage;
using UnityEngine;
using UnityEngine.XR;

static class SceneDriver
{
    static readonly Dictionary<string, GameObject> Objects = new Dictionary<string, GameObject>();
    static readonly Assembly[] Assemblies =
    {
        typeof(Detector).Assembly, typeof(GreetingSample).Assembly, typeof(Camera).Assembly,
    };

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        foreach (string[] words in File.ReadLines(arguments[0]).Select(line => line.Split('\t')))
            Run(words[0], words.Skip(1).ToArray());
        StandIn.Quit();
        File.WriteAllText(arguments[1], StandIn.Lines.ToString());
    }

    static void Run(string command, string[] w)
    {
        switch (command)
        {
            case "object":
                Objects[w[0]] = new GameObject(w[0]);
                if (w.Length > 1) Objects[w[0]].transform.SetParent(Objects[w[1]].transform, false);
                break;
            case "add":
                var types = Assemblies.SelectMany(assembly => assembly.GetTypes());
                Objects[w[0]].AddComponent(types.First(type => type.Name == w[1]));
                break;
            case "active": Objects[w[0]].SetActive(bool.Parse(w[1])); break;
            case "destroy": UnityEngine.Object.Destroy(Objects[w[0]]); break;
            case "place":
                float[] x = w.Skip(1).Select(Number).ToArray();
                Objects[w[0]].transform.localPosition = new Vector3(x[0], x[1], x[2]);
                Objects[w[0]].transform.localRotation = Quaternion.Euler(x[3], x[4], x[5]);
                break;
            case "set": Set(Script(w[0]), w[1], w.Skip(2).ToArray()); break;
            case "call":
                MethodInfo method = Script(w[0]).GetType().GetMethod(w[1]);
                var values =
                    method.GetParameters().Select((p, n) => Parse(p.ParameterType, w[2 + n]));
                method.Invoke(Script(w[0]), values.ToArray());
                break;
            case "message":
                var flags = w.Skip(2).Select(word => (object)bool.Parse(word));
                StandIn.Send(Script(w[0]), w[1], flags.ToArray());
                break;
            case "frames": Frames(int.Parse(w[0]), Number(w[1])); break;
            case "time-scale": Time.timeScale = Number(w[0]); break;
            case "release-build": StandIn.IsReleaseBuild = true; break;
            case "device":
                var node = (XRNode)Parse(typeof(XRNode), w[0]);
                StandIn.SetDevice(node, bool.Parse(w[1]), Number(w[2]));
                break;
            case "recentre-headset": StandIn.RecentreHeadset(); break;
            case "until-live": PlayUntil(() => ((BodyLanguageDetector)Script(w[0])).IsLive); break;
            case "touch": File.WriteAllText(w[0], ""); break;
            case "real-frames":
                int last = Time.frameCount + int.Parse(w[0]);
                PlayUntil(() => Time.frameCount == last);
                break;
            case "get":
                PropertyInfo property = Script(w[0]).GetType().GetProperty(w[1]);
                StandIn.Write("get", property.GetValue(Script(w[0])));
                break;
            case "direction":
                Vector3 ahead = Objects[w[0]].transform.rotation * new Vector3(0, 0, 1);
                double yaw = Math.Atan2(ahead.x, ahead.z), pitch = Math.Asin(ahead.y);
                StandIn.Write("direction", yaw * Mathf.Rad2Deg, pitch * Mathf.Rad2Deg);
                break;
            case "size":
                string path = ((BodyLanguageRecorder)Script(w[0])).FilePath;
                StandIn.Write("size", new FileInfo(path).Length);
                break;
            case "allocated":
                int count = int.Parse(w[0]);
                long before = GC.GetAllocatedBytesForCurrentThread();
                Frames(count, 0.02f);
                long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
                StandIn.Write("allocated", bytes);
                break;
            case "listen":
                foreach (FieldInfo field in Script(w[0]).GetType().GetFields())
                    Listen(field.Name, field.GetValue(Script(w[0])));
                break;
            case "inspect": new DetectorInspector { target = Script(w[0]) }.OnInspectorGUI(); break;
            default: throw new NotSupportedException(command);
        }
    }

    static void Frames(int count, float seconds)
    {
        for (int n = 0; n < count; n++) StandIn.Frame(seconds);
    }

    static void PlayUntil(Func<bool> isDone)
    {
        for (int n = 0; !isDone(); n++)
        {
            if (n == 6000) throw new TimeoutException();
            Frames(1, 0.02f);
            Thread.Sleep(5);
        }
    }

    static void Set(MonoBehaviour script, string name, string[] words)
    {
        FieldInfo field = script.GetType().GetField(name);
        var list = field.GetValue(script) as IList;
        if (list == null) field.SetValue(script, Parse(field.FieldType, words));
        else list.Add(Parse(field.FieldType.GetGenericArguments()[0], words));
    }

    static object Parse(Type type, params string[] w)
    {
        if (type == typeof(TextAsset)) return new TextAsset(File.ReadAllText(w[0]));
        if (type == typeof(Transform)) return Objects[w[0]].transform;
        if (type == typeof(Animator)) return Objects[w[0]].transform.GetComponent<Animator>();
        if (type.IsSubclassOf(typeof(MonoBehaviour))) return Script(w[0]);
        if (type.IsEnum) return Enum.Parse(type, w[0]);
        if (type == typeof(BodyLanguageActor.NamedPart))
        {
            Transform part = Objects[w[1]].transform;
            return new BodyLanguageActor.NamedPart { name = w[0], transform = part };
        }
        if (type != typeof(DetectorResponse))
            return Convert.ChangeType(w[0], type, CultureInfo.InvariantCulture);
        var when = (DetectorResponse.Cause)Parse(typeof(DetectorResponse.Cause), w[0]);
        var response = new DetectorResponse { when = when, name = w[1] };
        response.then.AddListener(actor => StandIn.Write("response", w[0], w[1], actor));
        return response;
    }

    static void Listen(string name, object field)
    {
        (field as TextEvent)?.AddListener(a => StandIn.Write(name, a));
        (field as NumberEvent)?.AddListener(a => StandIn.Write(name, a));
        (field as TwoTextsEvent)?.AddListener((a, b) => StandIn.Write(name, a, b));
        (field as PersonNumberEvent)?.AddListener((a, b) => StandIn.Write(name, a, b));
        (field as ScoreEvent)?.AddListener((a, b, c) => StandIn.Write(name, a, b, c));
    }

    static MonoBehaviour Script(string name) =>
        Objects[name].transform.GetComponent<MonoBehaviour>();

    static float Number(string word) => float.Parse(word, CultureInfo.InvariantCulture);
}
