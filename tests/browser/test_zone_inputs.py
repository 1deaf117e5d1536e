"""A zone as a lane and as an input on the Label page."""

from playwright.sync_api import expect

from benchmarks.zones import MENU, shop


def test_a_zone_is_shown_ticked_trained_on_and_then_moved(tmp_path, serve, visit):
    project = shop(tmp_path / "shop", visitors=1, seconds=60)
    designer = visit(serve(project.path))
    page, status = designer.page, designer.find(".wb-status")
    designer.button("Show a feature…").click()
    page.get_by_label("Find a feature").fill("in queue")
    page.get_by_label("in queue", exact=True).check()
    designer.button("Close").click()
    wait = next(span for span in project.spans("waiting") if span.value == "yes")
    designer.reads((wait.start + wait.end) / 2 / 60, "in queue", "feature")

    page.get_by_text("Zones, signals and partner").click()
    page.get_by_label("zone queue", exact=True).check()
    expect(designer.find(".wb-unusual")).to_have_text("Zone: queue")
    project.change_zone("menu", new_name="board")
    expect(page.get_by_label("zone board", exact=True)).not_to_be_checked()
    designer.button("Train").click()
    expect(status).to_contain_text("with zone queue”.")
    project.change_zone("queue", corners=MENU)
    expect(status).to_contain_text("The zone queue has changed since the model was trained.")
