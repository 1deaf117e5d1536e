"""Every page passes axe's checks in both themes, fits a small window, and works by keyboard."""

from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.designer import Designer, until
from tests.browser.test_importing import drop, press
from tests.game_logs import unity_table
from tests.gltf_files import closed_room
from tests.recordings import small_project
from tests.world.generated_rigs import write_rig

AXE = Path(__file__).parents[2] / "widgets/node_modules/axe-core/axe.min.js"
SMALL_WINDOW = {"width": 1200, "height": 700}
LONG_NAME = "HeadPositionLog_WITHOUT_NOTIFICATION"
SCALE = ("very unwilling", "somewhat unwilling", "neutral", "somewhat willing", "very willing")

# The themes differ only in their colours, so the dark one needs only the rule about contrast.
_SERIOUS_FINDINGS = """async () => {
  // The page is fixed to the window, but axe takes it to be clipped by Voila's empty boxes.
  for (let box = document.querySelector(".wb-page"); (box = box.parentElement); )
    box.style.overflow = "visible";
  const found = [];
  for (const [theme, runOnly] of [["dark", ["color-contrast"]], ["light", undefined]]) {
    document.body.dataset.jpThemeLight = theme === "light";
    const options = { runOnly, resultTypes: ["violations"], preload: false };
    for (const { id, impact, nodes } of (await axe.run(options)).violations)
      if (["serious", "critical"].includes(impact))
        found.push(...nodes.map((node) => `${theme}, ${id}: ${node.html} ${node.failureSummary}`));
  }
  return found;
}"""
# Whatever is in a part that scrolls can be reached, so only that part has to be in the window.
_OVERFLOWING = """() => {
  const found = [];
  function visit(element, mayBeBelow) {
    const box = element.getBoundingClientRect();
    const { overflowY, display } = getComputedStyle(element);
    if (display === "none" || element.matches("svg, .wb-tags, .wb-screen-overlay")) return;
    const isBelow = !mayBeBelow && box.bottom > innerHeight + 1;
    if (box.width && (box.left < -1 || box.right > innerWidth + 1 || isBelow))
      return found.push(`outside the window: ${element.outerHTML.slice(0, 120)}`);
    if (element.matches(".wb-value span") && element.scrollWidth > element.clientWidth)
      found.push(`cut off: ${element.textContent}`);
    for (const child of element.children) visit(child, mayBeBelow || overflowY === "auto");
  }
  visit(document.querySelector(".wb-page"), false);
  return found;
}"""


@pytest.fixture
def add_axe(unavailable):
    if not AXE.is_file():
        unavailable("The accessibility checker needs `npm ci` in widgets/.")
    return lambda page: page.evaluate(f"() => {{ const define = null; {AXE.read_text('utf-8')} }}")


def project_with_long_names(folder):
    project = small_project(folder / "study")
    project.add_recordings(replace(project.recordings["P1_S1"], name=LONG_NAME))
    project.add_attitude("willingness to talk", SCALE, kind="scale")
    for name in project.recordings:
        changes = [(start, start + 5, SCALE[3 if start % 10 else 1]) for start in range(0, 30, 5)]
        project.edit(name, "willingness to talk", changes)
    for attitude in project.attitudes:
        project.train(attitude)
    project.set_level(closed_room().save(folder / "cafe.glb"))
    project.set_avatar(write_rig(folder / "waiter.glb", naming="unreal", seed=3))
    project.add_zone("the queue at the counter", [(0, 0), (1, 0), (1, -1)])
    return project


def open_page(designer, name):
    """Go to one of the dashboard's pages, and return its element."""
    designer.find(".wb-header").get_by_role("button", name=name, exact=True).click()
    page = designer.find(".wb-pages:visible > :not([hidden])")
    page.locator("button:visible").first.wait_for()
    return page


def dialog(designer, button):
    """Yield once while the dialog that `button` opens is open."""
    button.click()
    yield designer.find(".wb-dialog[open]").get_attribute("aria-label")
    designer.press("Escape")


def label_states(designer):
    page = open_page(designer, "Label")
    page.get_by_label("Attitude", exact=True).select_option("willingness to talk")
    expect(page.locator(".wb-values")).to_contain_text(SCALE[1])
    yield "Label"
    for title in ("Keys (?)", "New attitude", "Show a measurement"):
        yield from dialog(designer, page.get_by_title(title))
    yield from dialog(designer, page.get_by_role("button", name="Export"))
    page.get_by_label("More tools").select_option("matters")
    page.locator(".wb-cue").first.wait_for()
    yield "What matters"
    page.get_by_label("Back to the recordings").click()


def compare_states(designer):
    page = open_page(designer, "Compare")
    page.get_by_label("paper on derived").uncheck()
    press(page, "Compare")
    page.locator(".wb-chart .point").first.wait_for()
    yield "Compare"
    page.locator(".wb-cell:enabled").first.click()
    page.locator(".wb-moments .wb-replay canvas").first.wait_for()
    yield "Compare's replay"
    press(page, "Back")
    for tab, shown in [("History", "Scores over time"), ("Labels", "By person")]:
        press(page, tab)
        page.get_by_label(shown).locator(".point").first.wait_for()
        yield f"Compare, {tab}"


def import_states(designer):
    page = open_page(designer, "Import")
    drop(page, f"{LONG_NAME}.csv", unity_table().to_csv(index=False))
    page.get_by_label("Engine").wait_for()
    yield "Import"
    press(page, "Labels")
    drop(page, "labels.csv", f"recording,attitude,start,end,value\n{LONG_NAME},engagement,1,2,low")
    page.locator(".wb-tiers").wait_for()
    yield "Import, Labels"
    for tab in ("Level", "Avatar", "Video", "Zones"):
        press(page, tab)
        page.locator(".wb-replay canvas:visible").first.wait_for()
        yield f"Import, {tab}"
    press(page, "In the project")
    yield "Import, In the project"
    yield from dialog(designer, page.get_by_role("button", name="Erase a participant…"))


def other_states(designer):
    for name in ("Record", "Live", "Crowd", "Teach", "Audience"):
        page = open_page(designer, name)
        designer.wait_for_silence()
        yield name
        for tab in page.locator(".wb-tabs:visible > button").all()[1:]:
            tab.click()
            yield f"{name}, {tab.inner_text()}"


def tab_to(designer, control):
    """Press Tab until `control` has the focus, and return how many presses that took."""
    for presses in range(1, 80):
        designer.press("Tab")
        if control.evaluate("(control) => control === document.activeElement"):
            return presses
    raise AssertionError(f"Tab never reaches {control}.")


def test_labelling_importing_and_drawing_a_zone_by_keyboard_alone(tmp_path, serve, visit):
    project = small_project(tmp_path / "study", labelled=False)
    designer = visit(serve(project.path))
    tab_to(designer, designer.find(".wb-recording"))
    designer.press("ArrowDown")
    designer.sees("P1_S2")
    designer.press("Shift+ArrowRight", "i", "Shift+ArrowRight", "o", "2")
    designer.saved()
    labelled = [(span.recording, span.start, span.end, span.value) for span in project.spans()]
    assert labelled == [("P1_S2", 5, 10, "high")]
    assert tab_to(designer, designer.button("Label next")) == 1

    opener = designer.button("Edit the attitude")
    tab_to(designer, opener)
    designer.press("Enter")
    designer.find(".wb-dialog[open]").wait_for()
    designer.press("Escape")
    expect(designer.find(".wb-dialog")).to_have_count(0)
    expect(opener).to_be_focused()

    def activate(control):
        tab_to(designer, control)
        designer.press("Enter")

    activate(designer.find(".wb-header").get_by_role("button", name="Import", exact=True))
    page = designer.find(".wb-import")
    page.locator(".wb-empty").wait_for()
    unity_table().to_csv(tmp_path / "walk.csv", index=False)
    with designer.page.expect_file_chooser() as chooser:
        activate(designer.button("Files"))
    chooser.value.set_files(tmp_path / "walk.csv")
    page.get_by_label("Engine").wait_for()
    tab_to(designer, page.get_by_label("Engine"))
    designer.page.keyboard.type("Unity")
    start = page.get_by_role("button", name="Import", exact=True)
    expect(start).to_be_enabled()
    activate(start)
    until(lambda: "walk" in project.recordings)

    activate(designer.button("Zones"))
    page.locator(".wb-heat-legend:visible").wait_for()
    activate(designer.button("Draw a zone"))
    activate(designer.button("Start with a square"))
    designer.page.keyboard.type("door\n")
    expect(page.get_by_label("Name of door")).to_be_visible()
    x, z = project.zones["door"].corners[0]
    tab_to(designer, designer.button("Corner 1"))
    designer.press("ArrowLeft")
    until(lambda: project.zones["door"].corners[0] == pytest.approx((x - 0.05, z), abs=0.002))

    activate(designer.button("In the project"))
    tab_to(designer, page.get_by_label("Participant of P1_S1"))
    designer.press("ArrowDown")
    expect(page.get_by_label("Participant of P1_S2")).to_be_focused()


def test_every_page_is_accessible_and_fits_a_small_window(tmp_path, add_axe, serve, visit):
    project = project_with_long_names(tmp_path)
    designer = visit(serve(project.path), lambda page: page.set_viewport_size(SMALL_WINDOW))
    add_axe(designer.page)
    problems = {
        problem: state
        for states in (label_states, compare_states, other_states, import_states)
        for state in states(designer)
        for check in (_OVERFLOWING, _SERIOUS_FINDINGS)
        for problem in designer.page.evaluate(check)
    }
    assert not problems, "\n".join(f"{state}: {problem}" for problem, state in problems.items())


def test_the_start_page_is_accessible(add_axe, browser, serve):
    server = serve()
    designer = Designer(browser, server.address)
    designer.page.set_viewport_size(SMALL_WINDOW)
    designer.page.goto(server.address)
    designer.button("Try the sample").wait_for()
    add_axe(designer.page)
    assert designer.page.evaluate(_SERIOUS_FINDINGS) == []
    designer.leave()
