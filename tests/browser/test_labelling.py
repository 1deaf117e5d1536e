import pytest
from playwright.sync_api import expect

ATTITUDE = "restlessness"


def spans(project, attitude=ATTITUDE):
    return [(s.start, s.end, s.value) for s in project.spans(attitude, recording="P01_S1")]


def near(*expected):
    return [(pytest.approx(a, abs=0.6), pytest.approx(b, abs=0.6), v) for a, b, v in expected]


def choose(designer, attitude):
    designer.page.get_by_label("Attitude", exact=True).select_option(attitude)
    designer.find(".wb").focus()


def test_a_number_key_labels_what_is_played_until_the_next_key(sample, front_end, serve, visit):
    designer = visit(serve(sample.path, *front_end))
    choose(designer, ATTITUDE)
    # Straight away, before the kernel can have confirmed the choice.
    designer.press("Shift+ArrowRight", "1", " ")
    designer.wait_until_past(6)
    designer.press("2")
    designer.wait_until_past(designer.playhead() + 1)
    designer.press(" ", "Escape")
    designer.saved()

    first, second = spans(sample)
    assert (first[0], first[2], second[2]) == (5, "calm", "restless")
    assert 6 <= round(first[1], 1) < second[1]
    assert second[:2] == (first[1], pytest.approx(designer.playhead(), abs=0.06))
    assert set(sample.labels("engagement").annotator) == {"simulator"}

    designer.press("Control+z")
    expect(designer.find(".wb-messages")).to_contain_text("Undid")
    assert spans(sample) == [first]


def test_spans_are_dragged_out_resized_changed_cleared_and_undone(sample, front_end, serve, visit):
    end = sample.recordings["P01_S1"].duration
    designer = visit(serve(sample.path, *front_end))
    choose(designer, ATTITUDE)
    expect(designer.button("2 restless")).to_be_visible()

    designer.drag(0.2, 0.4)
    designer.press("2")
    designer.saved()
    assert spans(sample) == near((0.2 * end, 0.4 * end, "restless"))

    designer.drag(0.4, 0.5)
    designer.saved()
    assert spans(sample) == near((0.2 * end, 0.5 * end, "restless"))
    assert designer.playhead() == pytest.approx(0.5 * end, abs=0.6)

    designer.click(0.3)
    designer.button("1 calm").click()
    designer.saved()
    assert spans(sample) == near((0.2 * end, 0.5 * end, "calm"))

    designer.press("Delete")
    designer.saved()
    assert spans(sample) == []

    designer.press("Control+z", "Control+z", "Control+z", "Control+Shift+z")
    expect(designer.find(".wb-messages")).to_contain_text("Redid")
    assert spans(sample) == near((0.2 * end, 0.5 * end, "restless"))


def test_attitudes_and_annotators_are_named_on_the_page_as_plain_text(sample, serve, visit):
    name = "<img src=x onerror=alert(1)> & 'trust'"
    designer = visit(serve(sample.path))
    page = designer.page
    page.get_by_label("Labelling as").select_text()
    page.keyboard.type("Zoë\n")

    designer.button("New attitude").click()
    page.keyboard.type("engagement\n")
    expect(page.get_by_role("dialog")).to_contain_text("already is an attitude called engagement")
    page.get_by_label("Name", exact=True).fill(name)
    designer.button("Add a value").click()
    page.keyboard.type("<b>total</b>\n")
    expect(designer.button("3 <b>total</b>")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()
    designer.drag(0.1, 0.2)
    designer.press("3")
    designer.saved()

    designer.button("Edit the attitude").click()
    page.get_by_label("Value 3").fill("complete")
    designer.press("Enter")
    expect(designer.button("3 complete")).to_be_visible()
    assert sample.attitudes[name].values == ("low", "high", "complete")
    assert [(s.value, s.annotator) for s in sample.spans(name)] == [("complete", "Zoë")]
    assert page.locator(".wb img, .wb b").count() == 0


def test_two_tabs_label_at_once_and_see_each_other(sample, serve, visit):
    server = serve(sample.path)
    tabs = [visit(server), visit(server)]
    for designer, (name, start, key) in zip(
        tabs, [("left", 0.1, "1"), ("right", 0.6, "2")], strict=True
    ):
        designer.page.get_by_label("Labelling as").fill(name)
        designer.press("Enter")
        choose(designer, ATTITUDE)
        expect(designer.button("1 calm")).to_be_visible()
        designer.drag(start, start + 0.2)
        designer.press(key)

    tabs[0].reads(0.7, "by right")
    tabs[1].reads(0.2, "by left")
    tabs[0].press("Control+z")
    expect(tabs[0].find(".wb-messages")).to_contain_text("Undid")
    assert [span.annotator for span in sample.spans(ATTITUDE)] == ["right"]


def test_the_page_says_when_the_kernel_is_gone_and_takes_no_more_labels(
    sample, front_end, serve, visit
):
    server = serve(sample.path, *front_end)
    designer = visit(server)
    choose(designer, ATTITUDE)
    expect(designer.button("1 calm")).to_be_enabled()
    designer.drag(0.1, 0.2)
    designer.press("1")
    designer.saved()

    server.kernels()[0].kill()
    expect(designer.find(".wb-messages")).to_contain_text("so you cannot label")
    expect(designer.button("1 calm")).to_be_disabled()
    expect(designer.find(".wb-train")).to_be_disabled()
    assert [value for _, _, value in spans(sample)] == ["calm"]
    # Jupyter itself reports the loss in the console.
    designer.complaints.clear()


def test_a_reload_keeps_a_held_keys_label_and_who_was_labelling_what(sample, serve, visit):
    designer = visit(serve(sample.path))
    designer.page.on("dialog", lambda asked: asked.accept())
    designer.page.get_by_label("Labelling as").fill("second")
    designer.press("Enter")
    choose(designer, ATTITUDE)
    designer.watch("P02_S2")
    designer.press("2", " ")
    designer.wait_until_past(1)
    designer.page.reload()

    designer.sees("P02_S2")
    expect(designer.page.get_by_label("Labelling as")).to_have_value("second")
    designer.reads(0.5 / 286, "restless, 0:00.0 to 0:0")
