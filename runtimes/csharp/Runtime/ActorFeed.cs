using System;
using System.Collections.Generic;
using UnityEngine;

namespace BodyLanguage
{
    /// <summary>Gives the scene's actors, and each of their events once, to one receiver.</summary>
    internal sealed class ActorFeed
    {
        /// <summary>
        /// An actor with their name at the last moment, or with a game event's name.
        /// </summary>
        struct NamedActor
        {
            public BodyLanguageActor Actor;
            public string Name;
        }

        const double LastStepSeconds = 0.01;

        readonly PoseReceiver receiver;
        readonly MonoBehaviour owner;
        readonly GameClock clock = new GameClock();
        readonly List<NamedActor> present = new List<NamedActor>();
        readonly List<NamedActor> announced = new List<NamedActor>();
        readonly HashSet<string> problemsShown = new HashSet<string>();
        readonly HashSet<string> namesShared = new HashSet<string>();
        double lastAnnounced = Clock.Never;
        bool wasPaused, isClosed;

        /// <param name="owner">The component that a message in the Console points to.</param>
        public ActorFeed(PoseReceiver receiver, MonoBehaviour owner)
        {
            this.receiver = receiver;
            this.owner = owner;
            BodyLanguageActor.Announced += OnAnnounced;
        }

        /// <summary>Pass on this frame, and return false if the game is paused.</summary>
        /// <param name="chosen">The actors to follow. An empty list stands for all.</param>
        public bool Pass(List<BodyLanguageActor> chosen)
        {
            bool hasResumed = wasPaused;
            wasPaused = !clock.Tick();
            if (wasPaused) return false;
            FindActors(chosen.Count > 0 ? chosen : BodyLanguageActor.All);
            if (!isClosed) PassMoment(clock.Seconds, hasResumed);
            return true;
        }

        /// <summary>Pass on one more moment if an event may still be waiting for one.</summary>
        public void PassLastMoment()
        {
            // A recorder thins out very fast frames, so the latest event may be waiting there.
            if (announced.Count > 0 || clock.Seconds - lastAnnounced < LastStepSeconds)
                PassMoment(clock.Seconds + LastStepSeconds, false);
        }

        /// <summary>Stop listening, and forget everyone, which releases their triggers.</summary>
        public void Close()
        {
            isClosed = true;
            BodyLanguageActor.Announced -= OnAnnounced;
            while (present.Count > 0) Forget(present.Count - 1);
        }

        /// <summary>Return the followed actor with this name, or null.</summary>
        public BodyLanguageActor Named(string name)
        {
            foreach (NamedActor one in present)
            {
                if (one.Name == name) return one.Actor;
            }
            return null;
        }

        void OnAnnounced(BodyLanguageActor actor, string eventName) =>
            announced.Add(new NamedActor { Actor = actor, Name = eventName });

        void PassMoment(double time, bool hasResumed)
        {
            foreach (NamedActor one in present)
            {
                try
                {
                    // A player goes on moving while the game is paused.
                    if (hasResumed && one.Name != Names.Character) receiver.Recentre(one.Name);
                    PassAnnouncements(one);
                    if (IsActive(one.Actor)) one.Actor.PassTo(receiver);
                }
                catch (Exception error)
                    when (error is ArgumentException || error is InvalidOperationException)
                {
                    if (problemsShown.Add(error.Message))
                        Debug.LogError("Body Language: " + error.Message, owner);
                }
            }
            if (announced.Count > 0) lastAnnounced = time;
            announced.Clear();
            receiver.Advance(time);
        }

        void PassAnnouncements(NamedActor of)
        {
            foreach (NamedActor one in announced)
            {
                // Unity's own comparison takes any two destroyed objects to be equal.
                if (!ReferenceEquals(one.Actor, of.Actor)) continue;
                if (one.Name == null) receiver.Recentre(of.Name);
                else receiver.SetEvent(of.Name, one.Name);
            }
        }

        void FindActors(List<BodyLanguageActor> wanted)
        {
            // Forgetting raises releases, whose listeners may close this feed.
            for (int n = present.Count - 1; n >= 0; n = Math.Min(n, present.Count) - 1)
            {
                BodyLanguageActor actor = present[n].Actor;
                bool stays = IsActive(actor) && wanted.Contains(actor);
                if (!stays || actor.ActorName != present[n].Name) Forget(n);
            }
            foreach (BodyLanguageActor actor in wanted)
            {
                if (!IsActive(actor)) continue;
                string name = actor.ActorName;
                BodyLanguageActor known = Named(name);
                if (known == null)
                {
                    present.Add(new NamedActor { Actor = actor, Name = name });
                }
                else if (known != actor && namesShared.Add(name))
                {
                    Debug.LogWarning(
                        $"Body Language: two actors are called {name}, so one is left out. " +
                        "Give each person a name of their own, and list one character in Actors.",
                        actor);
                }
            }
        }

        static bool IsActive(BodyLanguageActor actor) => actor != null && actor.isActiveAndEnabled;

        void Forget(int index)
        {
            string name = present[index].Name;
            present.RemoveAt(index);
            (receiver as AnswerSource)?.Forget(name);
        }
    }
}
