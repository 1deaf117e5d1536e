from playwright.sync_api import expect

from tests.browser.designer import until
from tests.browser.test_importing import drop, open_import, press
from tests.game_logs import TIME, assert_is_the_walk, unity_table
from workbench import Project

NAMES = "Green", "left_hand", "right_hand"


def log_with_a_drone(time=TIME):
    drone = unity_table(parts=["Drone"], time=time).drop(columns="time")
    drone["Drone_pos_x"] -= 1.5
    return drone.join(unity_table(parts=NAMES, time=time)).to_csv(index=False)


def test_the_head_is_clicked_in_the_preview_and_the_next_batch_needs_no_answers(
    tmp_path, front_end, serve, visit
):
    project = Project.create(tmp_path / "study")
    designer = visit(serve(project.path, *front_end))
    page = open_import(designer)
    drop(page, "first.csv", log_with_a_drone())
    page.get_by_label("Engine").select_option("unity")
    expect(page.get_by_role("button", name="Answer the question first")).to_be_disabled()
    expect(page.locator("[data-kind=question]")).to_have_text(
        "It is not clear which tracker in first.csv is the head: none is called a head."
    )
    green = page.locator(".wb-candidates").get_by_role("button", name="Green", exact=True)
    before = green.bounding_box()
    page.get_by_role("button", name="Play").click()
    until(lambda: green.bounding_box() != before)
    page.get_by_role("button", name="Pause").click()
    green.click()
    expect(page.locator(".wb-candidates > *")).to_have_count(0)
    press(page.locator(".wb-logs"), "Import")
    expect(page.locator(".wb-outcome")).to_contain_text("Imported 1 recording.")
    assert_is_the_walk(project.recordings["first"])

    drop(page, "second.csv", log_with_a_drone(TIME[:99]))
    expect(page.locator(".wb-findings")).to_contain_text("same way as earlier logs with these")
    expect(page.get_by_label("Engine")).to_have_value("unity")
    page.locator("summary", has_text="Right hand").click()
    page.get_by_label("Right hand position").select_option(label="none")
    expect(page.locator(".wb-findings")).not_to_contain_text("The right hand is")
    press(page.locator(".wb-logs"), "Import")
    expect(page.locator(".wb-outcome")).to_contain_text("Imported 1 recording.")
    assert_is_the_walk(project.recordings["second"], ["head", "left_hand"], time=TIME[:99])

    page.locator(".wb-body-part").first.evaluate("part => (part.open = true)")
    page.get_by_label("Head position", exact=True).select_option(label="Drone_pos_x y z")
    rotation = page.get_by_label("Head rotation", exact=True).locator("option:checked")
    expect(rotation).to_have_text("Drone_rot_x y z w")
    press(page, "Reset")
    expect(page.get_by_role("button", name="Choose the engine first")).to_be_disabled()
