from playwright.sync_api import expect

from tests.recordings import glancing, is_looking, label_glances, small_project


def use(designer, tool):
    designer.page.get_by_label("More tools").select_option(label=tool)
    return designer.find(".wb-guide-body")


def test_the_queue_goes_from_an_empty_attitude_to_a_trained_model(
    tmp_path, front_end, serve, visit
):
    project = small_project(tmp_path / "study", labelled=False)
    designer = visit(serve(project.path, *front_end))
    designer.button("Label next").click()
    clip, answered = designer.find(".wb-clip"), []
    for number in range(7):
        text = clip.inner_text()
        recording, start = text.split(", ")[0], float(text.split(", 0:")[1][:4])
        designer.sees(recording)
        expect(designer.find(".wb-reason")).not_to_be_empty()
        expect(designer.button("Loop (L)")).to_have_attribute("aria-pressed", "true")
        designer.page.wait_for_timeout(400)
        if number == 4:
            designer.press("1")
            expect(clip).not_to_have_text(text)
            for keys, count in (("Control+z", 3), ("Control+Shift+z", 4), ("Control+z", 3)):
                designer.press(keys)
                expect(designer.find(".wb-guide-body")).to_contain_text(f"{count} labelled so far")
            expect(clip).to_have_text(text)
            designer.sees(recording)
            expect(designer.button("Loop (L)")).to_have_attribute("aria-pressed", "true")
            designer.page.wait_for_timeout(400)
        if number != 2:
            answered.append(
                (recording, start, start + 5, "high" if is_looking(start + 1) else "low")
            )
        designer.press("s" if number == 2 else "2" if is_looking(start + 1) else "1")
        expect(clip).not_to_have_text(text)
    expect(designer.find(".wb-status")).to_contain_text("learned from 30 s")
    assert [(s.recording, s.start, s.end, s.value) for s in project.spans()] == sorted(answered)
    said = project.models.latest("engagement").predict(project.recordings["P3_S2"])
    assert ((said.value == "high") == is_looking(said.time)).mean() > 0.9


def test_proposals_are_accepted_amended_and_rejected_and_the_history_goes_back(
    tmp_path, serve, visit
):
    project = small_project(tmp_path / "study")
    project.add_recordings(glancing("A_new", 9, participant="P9"))
    project.train("engagement")
    designer = visit(serve(project.path))
    body = use(designer, "Finish this recording")
    expect(body.locator(".wb-recording")).to_have_count(6)
    expect(designer.find(".wb-lane-names")).to_contain_text("Proposed")
    designer.press("a", "2", "s")
    expect(body.locator(".wb-recording")).to_have_count(3)
    designer.button("Accept all").click()
    expect(body).to_contain_text("nothing more")
    designer.button("Back to the recordings").click()
    body = use(designer, "Label history")
    expect(body).to_contain_text("accepted 3 spans in A_new")
    assert [(s.value, s.mark) for s in project.spans(recording="A_new")[:3]] == [
        ("high", "accepted"),
        ("high", ""),
        ("low", "accepted"),
    ]
    body.get_by_role("button", name="Go back to here").nth(2).click()
    expect(body).to_contain_text("went back")
    assert not project.spans(recording="A_new")


def test_the_model_explains_itself_and_blind_labels_are_set_aside(tmp_path, serve, visit):
    project = small_project(tmp_path / "study")
    label_glances(project, "P1_S1", annotator="bo")
    project.label("P1_S1", "engagement", 10, 15, "low", annotator="bo")
    project.train("engagement")
    designer = visit(serve(project.path))
    expect(designer.find(".wb-lane-names")).to_contain_text("boexample")
    for tool, said in (
        ("Why?", "degrees off"),
        ("Check these labels", "is labelled low, but"),
        ("Annotators", "bo: low; example: high"),
        ("Am I done?", "Too early"),
        ("What matters", "answers the same"),
    ):
        expect(use(designer, tool)).to_contain_text(said)
        if tool == "What matters":
            designer.page.get_by_label("head turning").uncheck()
            expect(designer.find(".wb-status")).to_contain_text("draft-2")
        designer.button("Back to the recordings").click()
    assert project.models.latest("engagement").features == "social without head turning"

    use(designer, "Blind mode").get_by_role("checkbox").check()
    designer.button("Start").click()
    expect(designer.find(".wb-list")).to_contain_text(project.blind_list("engagement").code[5])
    for hidden in ("P1_S1", "Disagreements", "example"):
        expect(designer.find(".wb-studio")).not_to_contain_text(hidden)
    designer.drag(0.2, 0.4)
    designer.press("2")
    designer.saved()
    assert [span.value for span in project.spans() if span.mark == "test"] == ["high"]
    designer.page.reload()
    expect(designer.find(".wb-list")).to_contain_text("will be used only for scoring")
