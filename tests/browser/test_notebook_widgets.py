"""The widgets in a researcher's own notebook, in JupyterLab."""

import re
import textwrap

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.designer import until
from tests.recordings import glancing, small_project

PREAMBLE = """
import os
import pandas as pd
import plotly.express as px
from ipywidgets import Button, FloatSlider, HBox, Label, VBox, jslink
from workbench import Project
from workbench.ui import *

project = Project.open(os.environ["WORKBENCH_PROJECT"])

def heard(widget, *traits, tag="heard"):
    label = Label().add_class(tag)
    def show(change=None):
        label.value = " ".join(f"{name}={getattr(widget, name)}" for name in traits)
    widget.observe(show, list(traits))
    show()
    return label
"""


@pytest.fixture
def project(tmp_path):
    project = small_project(tmp_path / "study")
    project.add_recordings(glancing("long", seconds=600))
    return project


@pytest.fixture
def notebook(project, serve, visit):
    """Opens a notebook of these cells, and runs the first."""

    def open_with(first, *others):
        sources = [PREAMBLE + textwrap.dedent(first).strip(), *others]
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        cells[0].metadata["jupyter"] = {"source_hidden": False}
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        written = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(written, project.path / "workbench.ipynb")
        tall = {"width": 1366, "height": 2000}
        return visit(serve(project.path, "--lab"), lambda page: page.set_viewport_size(tall))

    return open_with


def number(designer, name, tag="heard"):
    return float(re.search(rf"{name}=([\d.]+)", designer.find(f".{tag}").inner_text())[1])


def times(designer):
    """The playheads of all the views, read in one frame."""
    texts = designer.page.locator(".wb-time").all_inner_texts()
    return [60 * int(text.split(":")[0]) + float(text.split(":")[1]) for text in texts]


SESSION = """
session = Session(project, recording="long")
VBox([Replay(session, height=240), Timeline(session), heard(session, "recording", "time", "playing", "selection")])
"""  # noqa: E501


def test_python_hears_a_seek_a_selection_and_a_pause_and_nothing_while_playing(notebook):
    designer = notebook(SESSION, "session.report_rate = 5")
    heard = designer.find(".heard")
    designer.find(".wb-replay-alone").get_by_role("slider").fill("12.5")
    expect(heard).to_contain_text("time=12.5 playing=False")
    designer.drag(0.1, 0.11)
    expect(heard).to_contain_text(re.compile(r"selection=\((59|60)\.\d+, 6[56]\.\d+\)"))

    designer.press(" ")
    expect(heard).to_contain_text("playing=True")
    designer.wait_for_silence()
    designer.wait_until_past(designer.playhead() + 2)
    assert designer.messages == 0
    designer.press(" ")
    expect(heard).to_contain_text("playing=False")
    assert number(designer, "time") == pytest.approx(designer.playhead(), abs=0.11)

    designer.drag(0.2, 0.208)
    designer.press("]", "]", "l")
    expect(heard).to_contain_text("playing=True")
    designer.wait_for_silence()
    designer.page.wait_for_timeout(1500)
    assert designer.messages == 0, "Going round a loop is not a seek."

    designer.run_cell(1)
    seen = set()
    until(lambda: seen.add(number(designer, "time")) or len(seen) > 4)


def test_python_moves_the_playhead_even_to_where_it_last_knew_it_to_be(notebook):
    designer = notebook(
        SESSION,
        'session.recording, session.time, session.selection = "P2_S1", 20, (5, 9)',
        'session.show({"recording": "long", "start": 100, "end": 104}, play=True)',
        "session.time, session.playing, session.speed = 100, False, 1.5",
    )
    designer.run_cell(1)
    designer.sees("P2_S1")
    expect(designer.page.locator(".wb-time")).to_have_text(["0:20.0"] * 2)
    expect(designer.find(".wb-hint")).to_contain_text("0:05.0")
    designer.run_cell(2)
    designer.sees("long")
    designer.wait_until_past(102)
    designer.run_cell(3)
    expect(designer.find(".wb-time")).to_have_text(re.compile(r"1:40\.\d"))
    expect(designer.page.get_by_label("Speed").first).to_have_value("1.5")
    expect(designer.find(".heard")).to_contain_text("playing=False selection=(100.0, 104.0)")

    designer.page.keyboard.press("Control+s")
    expect(designer.find(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    designer.page.reload()
    designer.sees("long")
    expect(designer.find(".wb-time")).to_have_text(re.compile(r"1:40\.\d"))
    designer.click(0.5, "ruler")
    until(lambda: abs(number(designer, "time") - 300) < 2)


def test_a_linked_slider_follows_every_frame_and_seeks(notebook):
    designer = notebook("""
        replay = Replay(project.recordings["long"], height=240)
        slider = FloatSlider(max=600, step=0.01)
        jslink((replay, "time"), (slider, "value"))
        VBox([replay, slider, heard(replay, "time", "playing")])
    """)
    designer.find(".wb-play").click()
    samples = designer.page.evaluate("""async () => {
      const samples = [];
      while (samples.length < 60) {
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const texts = [".widget-readout", ".wb-replay-alone [type=range]"];
        const [slider, replay] = texts.map((selector) => document.querySelector(selector));
        samples.push([Number(slider.textContent), replay.valueAsNumber]);
      }
      return samples;
    }""")
    shown = [slider for slider, _ in samples]
    assert shown == sorted(shown) and len(set(shown)) > 50
    assert max(abs(slider - replay) for slider, replay in samples) < 0.02
    expect(designer.find(".heard")).to_have_text("time=0.0 playing=True")

    designer.find(".wb-play").click()
    designer.find(".widget-readout").fill("250")
    designer.press("Enter")
    expect(designer.find(".wb-time")).to_have_text("4:10.0")
    until(lambda: number(designer, "time") == pytest.approx(250))


def test_two_linked_pairs_play_in_step_at_real_speed_without_the_kernel(notebook):
    designer = notebook("""
        from dataclasses import replace
        long = project.recordings["long"]
        left, right = (Replay(r, height=240) for r in (long, replace(long, name="other")))
        link_playback(left, right)
        pairs = [VBox([r, Timeline(r)]) for r in (left, right)]
        VBox([HBox(pairs), heard(right, "time", "playing", "selection")])
    """)
    expect(designer.page.locator(".wb-time")).to_have_count(4)
    designer.drag(0.1, 0.2, "compared")
    expect(designer.find(".heard")).not_to_contain_text("None")
    designer.press(" ")
    expect(designer.find(".heard")).to_contain_text("playing=True")
    designer.wait_for_silence()
    now = "[performance.now() / 1000, document.querySelector('.wb [type=range]').valueAsNumber]"
    began, start = designer.page.evaluate(now)
    designer.wait_until_past(start + 3)
    ended, end = designer.page.evaluate(now)
    assert end - start < 1.3 * (ended - began)
    assert len(set(times(designer))) == 1 and designer.messages == 0
    designer.press(" ")
    expect(designer.find(".heard")).to_contain_text("playing=False")
    assert number(designer, "time") == pytest.approx(times(designer)[0], abs=0.11)


def test_a_longer_recording_plays_on_past_the_end_of_a_linked_one(notebook):
    designer = notebook("""
        long, short = (Replay(project.recordings[name], height=200) for name in ("long", "P1_S1"))
        long.time = 29
        link_playback(long, short)
        HBox([long, short, Plot(long, px.line(x=[0, 1], y=[0, 1]))])
    """)
    expect(designer.page.locator(".wb-time")).to_have_text(["0:29.0"] * 2)
    widths = [view.bounding_box()["width"] for view in designer.page.locator(".wb").all()]
    assert len(widths) == 3 and min(widths) > 250
    for past in (31, 33):
        designer.find(".wb-play").click()
        designer.wait_until_past(past)
        designer.find(".wb-play").click()
        assert times(designer)[0] < past + 2 and times(designer)[1] == 29.9


def test_two_sessions_keep_to_themselves_and_one_outlives_the_other(notebook, project):
    designer = notebook(
        """
        a, b = Session(project, recording="long"), Session(project, recording="P2_S1")
        views = [Replay(a, height=200), Timeline(a)]
        a.add_lane("distance")
        VBox([*views, Replay(b, height=200), Timeline(b), heard(b, "recording", "time", "selection")])
        """,  # noqa: E501
        "for widget in (*views, a): widget.close()",
    )
    expect(designer.page.locator(".wb-time")).to_have_count(4)
    expect(designer.page.locator(".wb-lane-feature")).to_have_count(1)
    designer.drag(0.1, 0.2)
    designer.press("2", " ")
    designer.saved()
    designer.wait_until_past(121)
    assert times(designer)[2:] == [0, 0] and project.spans(recording="long")
    expect(designer.find(".heard")).to_have_text("recording=P2_S1 time=0.0 selection=None")

    designer.run_cell(1)
    expect(designer.page.locator(".wb")).to_have_count(2)
    designer.click(0.5, "ruler")
    until(lambda: abs(number(designer, "time") - 15) < 0.2)
    expect(designer.page.locator(".wb-error:not(:empty)")).to_have_count(0)


def test_lanes_show_a_users_data_and_channels(notebook):
    designer = notebook("""
        replay = Replay(project.recordings["P1_S1"], height=200)
        timeline = Timeline(replay)
        timeline.add_lane(pd.DataFrame({"start": [3], "end": [9], "label": ["<b>wave</b>"]}))
        timeline.add_lane(pd.Series([7, 7, None, 1], [0, 10.0, 20, 29], name="pulse"))
        VBox([replay, timeline, heard(timeline, "selection")])
    """)
    designer.reads(0.2, "<b>wave</b> 0:03.0", "feature")
    designer.click(0.2, "feature")
    expect(designer.find(".heard")).to_have_text("selection=(3.0, 9.0)")
    designer.button("Hide spans").click()
    designer.reads(0.2, "pulse: 7", "feature")
    designer.button("Hide pulse").click()
    designer.button("Show a feature…").click()
    designer.page.get_by_label("Find a feature").fill("dist")
    designer.page.get_by_label("distance", exact=True).check()
    designer.button("Close").click()
    designer.reads(0.5, "distance: ", "feature")

    def switch_theme(name):
        designer.page.get_by_role("menuitem", name="Settings").click()
        for item in ("Theme", f"JupyterLab {name}"):
            designer.page.locator(".lm-Menu").get_by_text(item, exact=True).click()

    def lane_brightness():
        red = "(canvas) => canvas.getContext('2d').getImageData(9, canvas.height - 3, 1, 1).data[0]"
        return designer.find(".wb-lanes canvas").evaluate(red)

    assert lane_brightness() > 128
    switch_theme("Dark")
    until(lambda: lane_brightness() < 128)
    switch_theme("Light")
    until(lambda: lane_brightness() > 128)


def test_plots_follow_the_playhead_and_a_click_moves_it(notebook):
    designer = notebook("""
        session = Session(project)
        line = px.scatter(x=[0, 10, 20], y=[1, 2, 3], range_x=[-5, 25], height=200)
        rows = pd.DataFrame({"recording": ["P1_S1", "P1_S1", "P3_S2", "gone"], "time": [1, 19, 7, 0]})
        points = px.scatter(rows, [1, 2, 3, 4], [4, 3, 2, 1], custom_data=list(rows), height=200)
        plots = Plot(session, line), Plot(session, points, custom_data=list(rows))
        VBox([Replay(session, height=200), *plots])
    """)  # noqa: E501

    def middle(selector, index=0):
        box = designer.page.locator(selector).nth(index).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click_point(index):
        x, y = middle(".scatterlayer .point", index)
        designer.page.mouse.move(x, y, steps=3)
        designer.find(".hovertext").wait_for()
        designer.page.mouse.click(x, y)

    expect(designer.page.locator(".scatterlayer .point")).to_have_count(7)
    click_point(2)
    expect(designer.find(".wb-time")).to_have_text("0:20.0")
    assert middle(".wb-plot-line")[0] == pytest.approx(middle(".point", 2)[0], abs=2)
    assert middle(".wb-plot-ring") == pytest.approx(middle(".point", 4), abs=2)
    click_point(5)
    designer.sees("P3_S2")
    expect(designer.find(".wb-time")).to_have_text("0:07.0")
    assert middle(".wb-plot-ring") == pytest.approx(middle(".point", 5), abs=2)
    expect(designer.find(".wb-plot")).to_contain_text("This figure shows a different recording.")
    click_point(6)
    expect(designer.page.locator(".wb-plot").last).to_contain_text("no recording called 'gone'")


def test_a_dashboard_of_parts_lists_labels_trains_and_scores(notebook, project):
    designer = notebook("""
        from sklearn.linear_model import LogisticRegression
        session = Session(project, recipe=LogisticRegression())
        replay = Replay(session, height=300)
        top = HBox([RecordingList(session, height=300), SuggestionQueue(session), replay])
        VBox([top, Scores(session), heard(session, "last_edit", "last_trained")])
    """)
    designer.watch("P3_S1")
    designer.button("Start").click()
    expect(designer.find(".wb-clip")).to_contain_text("long")
    designer.sees("long")
    designer.page.wait_for_timeout(400)
    designer.press("2")
    expect(designer.find(".heard")).to_contain_text(re.compile("recording='long'.*value='high'"))
    expect(designer.find(".heard")).to_contain_text("draft-1: LogisticRegression()")
    expect(designer.find(".wb-scores[aria-busy=false]")).to_contain_text("This model")
    designer.button("Stop").click()
    expect(designer.button("Start")).to_be_visible()


@pytest.mark.draws_3d
def test_the_3d_view_is_saved_as_a_png(notebook):
    designer = notebook('Replay(project.recordings["P1_S1"], height=300)')
    designer.sees("P1_S1")
    with designer.page.expect_download() as download:
        designer.button("Save this view as a PNG").click()
    assert len(Image.open(download.value.path()).getcolors(10**6)) > 100


def test_a_saved_notebook_shows_pictures_only_once_its_kernel_has_gone(notebook):
    designer = notebook("""
        session = Session(project, recording="long")
        display(Replay(session), Timeline(session))
    """)
    pictures = [
        designer.page.get_by_alt_text(f"The {view} of long") for view in ("replay", "timeline")
    ]
    designer.find(".wb-lanes").wait_for()
    for picture in pictures:
        expect(picture).to_have_count(1)
        expect(picture).to_be_hidden()
    designer.press("Control+s")
    expect(designer.find(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    designer.press("Escape", "0", "0")
    designer.page.get_by_role("button", name="Confirm Kernel Restart").click()
    designer.page.wait_for_timeout(1000)
    designer.page.reload()
    for picture in pictures:
        expect(picture).to_be_visible()
    # JupyterLab logs that the widgets themselves have gone.
    designer.page.close()
    designer.complaints.clear()
