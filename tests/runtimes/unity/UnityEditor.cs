// Declares the part of the Unity editor's API that the package uses. See UnityEngine.cs.

using System;

namespace UnityEditor
{
    public class CustomEditor : Attribute
    {
        public CustomEditor(Type inspectedType) { }
    }

    public class Editor
    {
        public UnityEngine.Object target { get; set; }

        public virtual void OnInspectorGUI() { }
        public virtual bool RequiresConstantRepaint() => false;
        public bool DrawDefaultInspector() => false;
    }

    public enum MessageType { None, Info, Warning, Error }

    public sealed class EditorGUILayout
    {
        public static void HelpBox(string message, MessageType type) =>
            StandIn.Write("box", type, message);
    }

    public sealed class AssetDatabase
    {
        public static T LoadAssetAtPath<T>(string assetPath) where T : UnityEngine.Object
        {
            StandIn.Write("asset", assetPath);
            return null;
        }
    }
}
