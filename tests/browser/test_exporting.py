import zipfile
from dataclasses import replace

import numpy as np
from playwright.sync_api import expect

from tests.browser.designer import SKIP_DRAWING
from tests.recordings import small_project
from workbench import Actor, Track
from workbench.games.engines import GAME_ENGINES

_REPLAY_FROM_THE_START = """async () => {
  const { player } = (await import("example/main.js")).replay;
  const found = [];
  player.seek(player.duration);
  const stop = player.detector.on("reading", ({ probability }) => found.push(probability));
  player.seek(0);
  player.seek(player.duration);
  stop();
  return found;
}"""


def downloaded(designer, button):
    with designer.page.expect_download() as download:
        designer.button(button).click()
    return download.value


def with_elbow_and_signal(recording):
    """Return a copy with a part that has no rotation, and a text that is seldom logged."""
    user, frames = recording.actors["user"], np.arange(len(recording.time))
    head = user.parts["head"]
    elbow = Track(head.position + 0.3 * head.rotation[:, :3], np.full((len(frames), 4), np.nan))
    texts = {
        f"mode={text}": np.where(frames % 90 == first, 1, np.nan)
        for text, first in (("menu", 5), ("play", 40))
    }
    actors = {**recording.actors, "user": Actor({**user.parts, "left_elbow": elbow}, texts)}
    return replace(recording, name="A skeleton", actors=actors)


def test_the_label_page_exports_a_package_and_tries_it_in_the_web_example(tmp_path, serve, visit):
    project = small_project(tmp_path / "study", labelled=False)
    recording = with_elbow_and_signal(project.recordings["P1_S1"])
    project.remove_recordings(list(project.recordings))
    project.add_recordings([recording])
    project.edit(recording.name, "engagement", [(0, 5, "low"), (5, 10, "high")])
    designer = visit(serve(project.path))
    dialog = designer.page.get_by_role("dialog")
    designer.button("Export…").click()
    dialog.get_by_label("Unreal or another engine").check()
    expect(designer.button("Export")).to_be_disabled()
    expect(designer.button("Try it in the web example")).to_be_disabled()
    dialog.get_by_label("The web").check()
    expect(dialog).to_contain_text("no model of engagement yet. The package can still record")
    assert downloaded(designer, "Export").suggested_filename == "body-language-web.zip"
    expect(designer.button("detector.json alone")).to_have_count(0)

    model = project.train("engagement", features="posture", signals=["mode"])
    expect(dialog).to_contain_text("These files have no model. Export again to get “draft-1”.")
    designer.press("Escape")
    designer.button("Export…").click()
    expect(dialog.get_by_label("The web")).to_be_checked()
    package = downloaded(designer, "Export")
    assert package.suggested_filename == "engagement-draft-1-web.zip"
    expect(dialog.get_by_role("listitem")).to_have_text(list(GAME_ENGINES["web"].steps()))
    alone = downloaded(designer, "detector.json alone")
    assert alone.suggested_filename == "detector.json"
    with zipfile.ZipFile(package.path()) as files:
        assert alone.path().read_bytes() == files.read("body-language/detector.json")

    with designer.page.expect_popup() as opened:
        designer.button("Try it in the web example").click()
    expect(opened.value.locator("#self-test")).to_contain_text("passed")
    opened.value.close()

    designer.page.evaluate("window.open = () => null")
    designer.button("Try it in the web example").click()
    expect(designer.page.get_by_role("dialog")).to_contain_text("its tab was blocked")
    with designer.page.context.expect_page() as opened:
        designer.page.get_by_role("link", name="Open the example").click()
    example = opened.value
    example.on("pageerror", lambda error: designer.complaints.append(str(error)))
    expect(example.locator("#self-test")).to_contain_text("passed")
    example.evaluate(f"() => {{{SKIP_DRAWING}}}")
    expected = model.predict(recording).probability
    np.testing.assert_allclose(example.evaluate(_REPLAY_FROM_THE_START), expected, atol=1e-3)
    expect(example.locator("#events")).to_contain_text("Changed to high")
    expect(example.locator("#player-problem")).to_be_empty()
    example.get_by_label("Scripted").check()
    expect(example.locator("#player-problem")).to_contain_text("not have: mode, left elbow and")

    project.erase_participant("P1")
    expect(example.locator("body")).to_contain_text("stopped, because a participant was erased")
