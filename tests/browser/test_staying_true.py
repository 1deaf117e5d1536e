"""What is on screen follows the project, and survives Back, reloads, slow machines and damage."""

import pytest
from playwright.sync_api import expect

from tests.browser.designer import Designer, until
from tests.browser.test_guide import use
from tests.recordings import glancing, label_glances, small_project
from workbench import Project

# anywidget gives a model two seconds to start. With none, every machine is too slow for it.
NO_TIME_TO_START = """
const timeout = AbortSignal.timeout;
AbortSignal.timeout = (ms) => {
  if (ms !== 2000) return timeout.call(AbortSignal, ms);
  const control = new AbortController();
  queueMicrotask(() => control.abort());
  return control.signal;
};
"""
# Holds back the session's news of what is on show, so that it comes after the kernel's answers.
LATE_NEWS = """
const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(listener) {
    set.call(this, (event) => {
      const text = window.late ? new TextDecoder().decode(event.data) : "";
      if (text.includes('"_labels"')) setTimeout(() => (listener(event), window.held++), 500);
      else listener(event);
    });
  },
});
"""


def go_to(designer, name):
    designer.page.get_by_role("navigation", name="Pages").get_by_text(name).click()


def test_the_label_pages_panels_and_messages_follow_the_project(tmp_path, serve, visit):
    project = small_project(tmp_path / "study")
    label_glances(project, "P1_S1", annotator="bo")
    designer = visit(serve(project.path), lambda page: page.add_init_script(LATE_NEWS))
    page, messages = designer.page, designer.find(".wb-messages")

    body = use(designer, "Annotators")
    expect(body).to_contain_text("kappa 1.00")
    project.label("P1_S1", "engagement", 0, 10, "low", annotator="bo")
    expect(body).to_contain_text("kappa 0.67")
    page.get_by_label("Train on", exact=True).select_option("bo")
    designer.button("Back to the recordings").click()
    unusual = page.get_by_label("Unusual training choices")
    expect(unusual).to_have_text("Trains on only bo's labels")
    unusual.get_by_role("button").click()
    expect(unusual).to_be_hidden()

    expect(use(designer, "Check these labels")).to_contain_text("model disagrees with")
    stale = designer.find(".wb-guide [data-kind=warning]")
    expect(stale).to_be_hidden()
    designer.drag(0.4, 0.45)
    designer.press("1")
    expect(messages).to_contain_text("overrides labels by bo")
    expect(stale).to_contain_text("out of date")
    designer.button("Update").click()
    expect(stale).to_be_hidden()

    for name, errors in ((" ", 1), ("me", 0)):
        designer.find(".wb-header input").fill(name)
        designer.press("Enter")
        expect(messages.locator(".wb-error:not(:empty)")).to_have_count(errors)

    project.add_attitude("wary")
    page.get_by_label("Attitude", exact=True).select_option("wary")
    expect(designer.find(".wb-strip")).to_have_attribute("data-cells", "")
    designer.press("q")
    loop = designer.button("Loop (L)")
    expect(loop).to_have_attribute("aria-pressed", "true")
    designer.press("Control+Shift+z")
    expect(messages).to_contain_text("no edits to redo")
    expect(loop).to_have_attribute("aria-pressed", "true")
    page.evaluate("window.late = true")
    for number in range(1, 4):
        page.evaluate("window.held = 0")
        page.wait_for_timeout(400)
        designer.press("1")
        page.wait_for_function("held > 0")
        expect(loop).to_have_attribute("aria-pressed", "true")
        until(lambda count=number: len(project.spans("wary")) == count)


def refuse_an_empty_name(designer):
    """Cause an error, and return the locator of the errors on show."""
    designer.find(".wb-header input").fill(" ")
    designer.press("Enter")
    errors = designer.find(".wb-messages").locator(".wb-error:not(:empty)")
    expect(errors).to_have_count(1)
    return errors


def test_an_error_outlasts_the_first_recording_and_attitude_but_not_a_change_of_them(
    tmp_path, serve, visit
):
    project = Project.create(tmp_path / "study")
    designer = visit(serve(project.path), page="Audience")
    go_to(designer, "Label")
    attitude = designer.page.get_by_role("combobox", name="Attitude", exact=True)

    errors = refuse_an_empty_name(designer)
    project.add_recordings([glancing("P1", 1), glancing("P2", 2)])
    designer.sees("P1")
    assert errors.count() == 1
    project.add_attitude("engagement")
    expect(attitude).to_have_value("engagement")
    assert errors.count() == 1

    designer.watch("P2")
    expect(errors).to_have_count(0)
    project.add_attitude("wary")
    refuse_an_empty_name(designer)
    attitude.select_option("wary")
    expect(errors).to_have_count(0)


def test_making_the_first_attitude_clears_the_error_that_asked_for_one(tmp_path, serve, visit):
    project = Project.create(tmp_path / "study")
    project.add_recordings(glancing("P1", 1))
    designer = visit(serve(project.path))
    messages = designer.find(".wb-messages")
    designer.click(0.5, "ruler")
    designer.press("t")
    expect(messages).to_contain_text("Make an attitude")
    designer.button("New attitude").click()
    designer.page.get_by_role("dialog").get_by_label("Name", exact=True).fill("engagement")
    designer.button("Create").click()
    expect(messages.locator(".wb-error:not(:empty)")).to_have_count(0)


def test_back_a_reload_and_a_damaged_database_lose_nothing(tmp_path, serve, visit):
    project = small_project(tmp_path / "study")
    for recipe in ("head-angle", "majority"):
        project.train("engagement", recipe=recipe)
    designer = visit(serve(project.path))
    page = designer.page
    go_to(designer, "Compare")
    designer.find(".wb-compare .wb-train").click()
    page.get_by_title("Labelled low, and majority says high").or_(
        page.get_by_title("Labelled high, and majority says low")
    ).and_(page.locator(":enabled")).first.click()
    expect(designer.find(".wb-moments")).to_be_visible()
    page.go_back()
    expect(designer.find(".wb-ranking")).to_be_visible()
    page.go_back()
    expect(designer.find(".wb-train-panel")).to_be_visible()
    page.go_forward()
    expect(designer.find(".wb-ranking")).to_be_visible()
    designer.button("History").click()
    # The table is rebuilt when the scores come, and moves up when their progress bar goes.
    expect(designer.find(".wb-history")).to_contain_text("1.000")
    expect(page.locator(".wb-task-status:visible")).to_have_count(0)
    page.get_by_title("Put draft-1 back in use").dblclick(delay=150)
    expect(designer.find(".wb-history")).to_contain_text("restored from draft-1")

    go_to(designer, "Crowd")
    page.get_by_text("How the character looks at people").click()
    page.get_by_label("dwell, s").fill("4.2")
    page.get_by_label("Plain rule").check()
    until(
        lambda: project.saved_choices("engagement").get("crowd", {}).get("style", {}).get("plain")
    )
    assert len(project.models) == 3
    saved = project.saved_choices("engagement")["crowd"]
    project.save_choices("engagement", crowd={"style": saved["style"] | {"glance": 1.5}})
    expect(page.get_by_label("glance, s")).to_have_value("1.5")

    (project.path / "project.sqlite").write_bytes(b"damaged" * 999)
    expect(designer.find(".wb-crowd-page").get_by_text("Restore the backup")).to_be_visible()
    page.reload()
    expect(designer.find(".wb-restore")).to_contain_text("damaged database")
    designer.button("Restore the backup").click()
    expect(page.get_by_role("dialog")).to_contain_text("Label edits lost: 0")
    designer.button("Continue").click()
    page.get_by_text("How the character looks at people (changed)").click()
    expect(page.get_by_label("dwell, s")).to_have_value("4.2")
    expect(page.get_by_label("Plain rule")).to_be_checked()


@pytest.mark.parametrize("throttled", [False, True])
def test_a_page_that_is_slow_to_load_works(tmp_path, serve, browser, throttled):
    project = small_project(tmp_path / "study")
    designer = Designer(browser, serve(project.path).address)
    if throttled:
        session = designer.page.context.new_cdp_session(designer.page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": 6})
    else:
        designer.page.add_init_script(NO_TIME_TO_START)
    designer.arrive()
    designer.watch("P2_S1")
    go_to(designer, "Import")
    expect(designer.find(".wb-import")).to_contain_text("Drop your game's logs here")
    assert all("Failed to initialize model" in text for text in designer.complaints)
    assert designer.complaints or throttled
    designer.leave()
