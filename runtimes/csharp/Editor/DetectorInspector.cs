using UnityEditor;
using UnityEngine;

namespace BodyLanguage
{
    /// <summary>Adds the self-test's button and the live link's state to a detector.</summary>
    [CustomEditor(typeof(BodyLanguageDetector))]
    public sealed class DetectorInspector : Editor
    {
        string result;
        bool passed;

        public override void OnInspectorGUI()
        {
            var detector = (BodyLanguageDetector)target;
            if (GUILayout.Button("Run the self-test")) passed = detector.RunSelfTest(out result);
            if (result != null)
                EditorGUILayout.HelpBox(result, passed ? MessageType.Info : MessageType.Error);
            if (Application.isPlaying && detector.useLiveLink)
            {
                string state = detector.IsLive
                    ? "The answers come from the workbench."
                    : "The workbench is not answering. Press Listen on its Live page.";
                EditorGUILayout.HelpBox(state, MessageType.Info);
            }
            DrawDefaultInspector();
        }

        public override bool RequiresConstantRepaint() => Application.isPlaying;
    }
}
