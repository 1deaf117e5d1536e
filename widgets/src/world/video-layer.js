// Shows a recording's video in a replay, either small in a corner or large beside the 3D view.

import { button, make, onResize, setPressed } from "../controls/dom.js";
import { videoPicture } from "./video-picture.js";

/** @param {import("./layer.js").LayerHost} host */
export function videoLayer({ playback, bridge, element, tools, redraw, signal }) {
  const { video } = playback;
  const picture = videoPicture(playback, signal);
  const resize = () => video.setLayout({ isLarge: !video.layout.isLarge });
  const toggle = () => video.setLayout({ isShown: !video.layout.isShown });
  const shows = button("Video", "Show the recording's video", toggle);
  const large = button("Large", "Make the video the large view, and the 3D view small", resize);
  const switches = make("div", "wb-segments", shows, large);
  const badge = make("span", "wb-badge wb-video-badge", "Video left out");
  picture.querySelector("canvas")?.addEventListener("dblclick", resize);

  function layOut() {
    const isOffered = video.exists && !video.isLeftOut && !!playback.motion;
    const isShown = isOffered && (video.layout.isShown || !!video.follower.borrower);
    [picture.hidden, switches.hidden, large.hidden] = [!isShown, !isOffered, !isShown];
    Object.assign(badge, { hidden: !(video.exists && video.isLeftOut), title: video.problem });
    setPressed(shows, isShown);
    setPressed(large, video.layout.isLarge);
    element.classList.toggle("wb-video-large", isShown && video.layout.isLarge);
  }
  video.watch("state", layOut, signal);

  // A narrow 3D view would cut off the people at its sides, so its camera takes a wider angle.
  let isNarrowed = false;
  function fitCamera() {
    if (!isNarrowed && !element.classList.contains("wb-video-large")) return;
    isNarrowed = element.classList.contains("wb-video-large");
    const shape = element.clientWidth / element.clientHeight || 1;
    bridge.camera.zoom = isNarrowed ? Math.min(shape / 1.3, 1) : 1;
    bridge.camera.updateProjectionMatrix();
    redraw();
  }
  onResize(element, fitCamera, signal);
  // The replay's tools and subtitles come later in the element, and so lie over the picture.
  element.insertBefore(picture, tools);
  tools.append(switches, badge);
}
