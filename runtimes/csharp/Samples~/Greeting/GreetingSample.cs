using BodyLanguage;
using UnityEngine;

/// <summary>
/// Add this to an empty object in a new scene, and press Play. It builds a character and a scripted
/// visitor, who stops in front of it and walks off again. The character watches the visitor, and
/// turns from grey to orange as the detector's probability rises.
/// </summary>
public sealed class GreetingSample : MonoBehaviour
{
    const float VisitSeconds = 20;

    [Tooltip("The detector.json of an export for Unity.")]
    public TextAsset modelFile;

    Transform visitor;
    Material skin;

#if UNITY_EDITOR
    void Reset() => modelFile = UnityEditor.AssetDatabase.LoadAssetAtPath<TextAsset>(
        BodyLanguageDetector.PackagedModelPath);
#endif

    void Start()
    {
        visitor = BuildActor("Visitor", BodyLanguageActor.Role.Person).transform;
        BodyLanguageActor character = BuildActor("Character", BodyLanguageActor.Role.Character);
        character.transform.SetPositionAndRotation(
            new Vector3(0, 0, -4), Quaternion.Euler(0, 180, 0));
        skin = character.head.GetComponent<Renderer>().material;

        // A detector with no actors listed follows all of them.
        var detector = gameObject.AddComponent<BodyLanguageDetector>();
        detector.modelFile = modelFile;
        detector.selfTestOnStart = true;
        detector.onProbability.AddListener(
            probability => skin.color = Color.Lerp(Color.gray, new Color(1, 0.5f, 0), probability));
        detector.onValueChanged.AddListener((actor, value) => Debug.Log($"{actor} is {value}."));
        detector.onGesture.AddListener((actor, gesture) => Debug.Log($"{actor} made a {gesture}."));
        detector.onTrigger.AddListener((actor, trigger) => Debug.Log($"{actor} fired {trigger}."));

        var gaze = character.gameObject.AddComponent<BodyLanguageGaze>();
        gaze.detector = detector;
        gaze.head = character.head;
    }

    void Update()
    {
        // The visitor faces the character while near it, and turns away while far from it.
        float wave = Mathf.Cos(2 * Mathf.PI * Time.time / VisitSeconds);
        float away = Mathf.Clamp01(0.5f + wave);
        var place = new Vector3(0.5f + 2.5f * away, 0, -5.2f - away);
        visitor.SetPositionAndRotation(place, Quaternion.Euler(0, -22 + 140 * away, 0));
    }

    void OnDestroy() => Destroy(skin);

    BodyLanguageActor BuildActor(string title, BodyLanguageActor.Role role)
    {
        var actor = new GameObject(title).AddComponent<BodyLanguageActor>();
        Transform root = actor.transform;
        root.SetParent(transform, false);
        actor.role = role;
        actor.head = BuildBall(root, new Vector3(0, 1.6f, 0), 0.25f);
        actor.leftHand = BuildBall(root, new Vector3(-0.3f, 1, 0.2f), 0.1f);
        actor.rightHand = BuildBall(root, new Vector3(0.3f, 1, 0.2f), 0.1f);
        BuildBall(root, new Vector3(0, 1.15f, 0), 0.45f);
        BuildBall(actor.head, new Vector3(0, 0, 0.5f), 0.3f);
        return actor;
    }

    static Transform BuildBall(Transform parent, Vector3 place, float size)
    {
        Transform ball = GameObject.CreatePrimitive(PrimitiveType.Sphere).transform;
        ball.SetParent(parent, false);
        ball.localPosition = place;
        ball.localScale = new Vector3(size, size, size);
        return ball;
    }
}
