from playwright.sync_api import expect

from tests.browser.launching import write_notebook
from workbench import Project


def test_a_designer_labels_one_of_several_people_fits_the_weights_and_the_gaze_changes(
    tmp_path, front_end, serve, visit
):
    project = Project.create(tmp_path / "desk", sample="reception")
    project.add_attitude("shy")
    # At 0:25 in this one, person1 and person2 are at the desk and person3 is on the phone.
    project.remove_recordings([name for name in project.recordings if name != "reception_2"])
    duration = project.recordings["reception_2"].duration
    for person in ("person1", "person2"):
        project.label("reception_2", "shy", 8, 45, "low", actor=person)
    if front_end:
        write_notebook(project.path, "Crowd(Project.open('.'))")
    designer = visit(serve(project.path, *front_end))
    if not front_end:
        designer.button("Crowd").click()
    page = designer.page.locator(".wb-crowd-page")
    page.get_by_label("Attitude", exact=True).select_option("shy")
    expect(page.locator(".wb-lane-names")).to_contain_text("person4")
    page.locator(".wb-lanes").scroll_into_view_if_needed()
    box, mouse = page.locator(".wb-lanes").bounding_box(), designer.page.mouse

    def spot(seconds, lane):
        return box["x"] + box["width"] * seconds / duration, box["y"] + 11 + 26 * lane

    mouse.move(*spot(16, 3))
    mouse.down()
    mouse.move(*spot(45, 3), steps=3)
    mouse.up()
    designer.press("2")
    expect(page.locator(".wb-saved")).to_have_text("Saved")
    [span] = [span for span in project.spans("shy") if span.value == "high"]
    assert (span.actor, round(span.start), round(span.end)) == ("person3", 16, 45)

    mouse.click(*spot(25, 0))
    gaze = page.locator(".wb-gaze-caption")
    expect(gaze).to_contain_text("person")
    assert gaze.inner_text()[-1] in "12"
    designer.button("Fit from my labels").click()
    expect(gaze).to_have_text("The character looks at person3")
    designer.button("Coefficients and significance").click()
    expect(page.get_by_role("dialog")).to_contain_text("field of view")
    designer.button("Close").click()

    page.get_by_label("Scores from").select_option("published")
    expect(gaze).not_to_contain_text("person3")
    page.get_by_label("needed").fill("20")
    expect(gaze).to_have_text("The character is idle")
    for cue, weight in (("distance", "10"), ("needed", "11"), ("body rotation", "0")):
        page.get_by_label(cue, exact=True).fill(weight)
    expect(gaze).to_contain_text("person")

    plan = page.locator(".wb-crowd-plan")
    plan.focus()
    toward = (
        "ArrowRight"
        if float(plan.get_attribute("data-chosen").split()[0]) < plan.bounding_box()["width"] / 2
        else "ArrowLeft"
    )
    designer.press(*[toward] * 5, *["ArrowUp"] * 9)
    expect(page.locator(".wb-tags > span").nth(2)).to_contain_text("3: 0.9")
    page.get_by_label("head horizontal", exact=True).fill("10")
    expect(page.locator(".wb-tags > span").nth(2)).to_have_text("3: 1.00")
    plan.focus()
    designer.press(*["Shift+ArrowLeft"] * 12)
    expect(page.locator(".wb-tags > span").nth(2)).to_contain_text("3: 0.9")
    page.get_by_label("head horizontal", exact=True).fill("1.1")
    designer.button("Put back").click()
    expect(page.locator(".wb-tags > span").nth(2)).not_to_contain_text("3: 0.9")

    designer.button("Save…").click()
    page.get_by_label("Name", exact=True).fill("near")
    designer.press("Enter")
    expect(page.get_by_label("Scores from")).to_have_value("model near")
    assert project.cue_weights("near")["distance"] == 10
