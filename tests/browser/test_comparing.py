import re
from dataclasses import replace

import pandas as pd
from playwright.sync_api import expect

from tests.browser.designer import Designer
from tests.recordings import label_glances, small_project

HOSTILE = "<img src=x onerror=alert(1)><b>$x$"


def open_compare(designer):
    if "/lab" in designer.address:
        designer.run_cell(3)
    else:
        designer.button("Compare").click()
    page = designer.find(".wb-compare")
    page.wait_for()
    return page


def compare(page, *, paper=False):
    page.get_by_label("paper on derived").set_checked(paper)
    page.get_by_role("button", name="Compare", exact=True).click()


def click_point(designer, point):
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    designer.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    designer.find(".hovertext").wait_for()
    designer.page.mouse.down()
    designer.page.mouse.up()


def test_comparing_then_watching_and_mending_a_mistake(sample, front_end, serve, visit):
    designer = visit(serve(sample.path, *front_end))
    page = open_compare(designer)
    compare(page)
    expect(page.locator(".wb-verdict")).to_contain_text("quick is better than head-angle")
    found = sample.compare("engagement")
    expect(page.locator(".wb-plain-scores")).to_contain_text(found.scores["quick"].in_words())
    expect(page.locator(".wb-ranking")).to_contain_text(f"{found.scores['quick'].f1['high']:.3f}")
    expect(page.locator(".wb-ranking td:empty")).to_have_count(0)

    labels = sample.labels()
    designer.press("2", " ", "t")
    page.get_by_title("Labelled low, and quick says high").click()
    viewer = designer.find(".wb-moments")
    wrong = found.moments("quick", "low", "high").assign(length=lambda m: m["end"] - m["start"])
    first, second = wrong.nlargest(2, "length").itertuples()
    expect(viewer.locator(".wb-replay")).to_have_attribute("data-recording", first.recording)
    expect(viewer.locator(".wb-lane-names")).to_have_text(re.compile("quick.*head-angle.*majority"))
    assert sample.labels().equals(labels)
    assert not sample.models

    designer.press("n", "2")
    expect(viewer.locator(".wb-saved")).to_have_text("Saved")
    spans = sample.spans("engagement", recording=second.recording)
    assert any((s.start, s.end, s.value) == (second.start, second.end, "high") for s in spans)
    designer.button("Back").click()
    expect(page.get_by_text("have changed. Compare again")).to_be_visible()

    scores = found.by_recording().query("name == 'quick'").reset_index()
    click_point(designer, page.locator(".wb-chart .point").nth(0))
    worst = scores["recording"][scores["F1"].idxmin()]
    expect(viewer.locator("h2")).to_have_text(f"Where quick is wrong in {worst}")
    expect(viewer.locator(".wb-replay")).to_have_attribute("data-recording", worst)


def test_cancel_warnings_and_downloads_with_odd_names(tmp_path, browser, serve, visit):
    project = small_project(tmp_path / "project")
    odd = replace(project.recordings["P1_S1"], name=HOSTILE, metadata={"participant": HOSTILE})
    project.add_recordings(odd)
    label_glances(project, HOSTILE)
    project.train("engagement", name=HOSTILE)
    designer = visit(serve(project.path))
    page = open_compare(designer)
    compare(page, paper=True)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".wb-picker")).to_contain_text("Cancelled.")

    page.get_by_label("Hold out").select_option("stage")
    compare(page)
    expect(page.locator(".wb-picker")).to_contain_text("has no stage. Import an index")
    page.get_by_label("Hold out").select_option("recording")
    page.get_by_label(HOSTILE).check()
    compare(page)
    expect(page.locator(".wb-warning").first).to_have_text("Same people in training and test")
    expect(page.locator(".xtick").nth(1)).to_have_text(HOSTILE)

    for name in ("comparison.csv", "comparison.html"):
        with designer.page.expect_download() as download:
            page.get_by_title(f"Download {name}").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert pd.read_csv(tmp_path / "comparison.csv")["name"].tolist()[:2] == ["quick", HOSTILE]
    reader = Designer(browser, "")
    reader.page.goto((tmp_path / "comparison.html").as_uri())
    expect(reader.page.locator(".xtick").nth(1)).to_have_text(HOSTILE)
    expect(reader.find(".note")).to_contain_text("the training and the test data")
    assert not reader.page.locator("img").count()
    assert not reader.complaints
    reader.leave()


def test_the_history_and_the_overview_of_labels(tmp_path, serve, visit):
    project = small_project(tmp_path / "project")
    project.train("engagement", recipe="head-angle")
    project.label("P2_S1", "engagement", 5, 10, "high")
    project.train("engagement")
    designer = visit(serve(project.path))
    page = open_compare(designer)
    designer.button("History").click()
    f1 = project.model_history("engagement")["F1 high"]
    expect(page.locator(".wb-history tr").last).to_contain_text(f"{f1[1]:.3f}")
    expect(page.get_by_label("Scores over time").locator(".point")).to_have_count(4)

    page.get_by_role("button", name="Watch the change").click()
    expect(designer.find(".wb-moments .wb-recording")).to_contain_text("from 0:05: low → high")
    designer.button("Back").click()

    page.get_by_label("Star draft-1").click()
    expect(page.get_by_label("Star draft-1")).to_have_attribute("aria-pressed", "true")
    page.get_by_title("Name draft-1").click()
    designer.page.keyboard.type("draft-7\n")
    expect(page.locator("dialog")).to_contain_text("kept for drafts")
    page.get_by_label("Name", exact=True).fill("rule")
    designer.press("Enter")
    page.get_by_title("Put rule back in use").click()
    expect(page.locator(".wb-history")).to_contain_text("restored from rule")
    page.get_by_title("Delete draft-2").click()
    designer.button("Delete it").click()
    expect(page.locator(".wb-history tr")).to_have_count(3)
    assert list(project.models) == ["rule", "draft-3"]
    assert project.models["rule"].starred

    designer.button("Labels").click()
    expect(page.get_by_label("By person").locator("tr").nth(2)).to_have_text(
        re.compile("P2.*41%59%")
    )
    designer.button("Label").click()
    expect(designer.find(".wb-status")).to_contain_text("draft-3, head-angle")
    expect(designer.page.get_by_label("Recipe", exact=True)).to_have_value("head-angle")
