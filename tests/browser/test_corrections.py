from playwright.sync_api import expect

from tests.recordings import small_project


def test_a_correction_is_explained_in_the_panel_and_on_the_timeline(
    tmp_path, front_end, serve, visit
):
    project = small_project(tmp_path / "study")
    project.label("P1_S1", "engagement", 10, 20, None)
    project.train("engagement")
    designer = visit(serve(project.path, *front_end))
    effect = designer.find(".wb-effect")
    designer.reads(0.42, "says high", lane="model")
    designer.drag(0.38, 0.47)
    designer.press("1", "t")
    expect(effect).to_contain_text("only remembers")
    designer.reads(0.42, "only because it remembers your correction", lane="model")
    designer.reads(0.58, "not a label. The model answered “low”")
    expect(designer.find(".wb-lane-labels")).to_contain_text("uncorrected answers")

    if not front_end:
        expect(designer.find(".wb-scores[aria-busy=false] .wb-score-lead")).to_be_in_viewport()
        designer.page.reload()
        expect(effect).to_contain_text("only remembers")

    rival = project.correction_effect("draft-2").contradictions[0]
    effect.get_by_role("button").first.click()
    designer.sees(rival.recording)
    designer.wait_until_past(rival.start)
    assert designer.playhead() == rival.start

    designer.press("Control+z")
    expect(effect).to_contain_text("from before the latest changes")
    designer.sees("P1_S1")
    expect(designer.find(".wb-lane-labels")).not_to_contain_text("uncorrected answers")
    designer.press("t")
    expect(designer.find(".wb-status")).to_contain_text("draft-3")
    expect(effect).to_be_hidden()
