import re

from playwright.sync_api import expect

SCORED = ".wb-scores[aria-busy=false]"


def test_training_shows_predictions_then_scores_and_auto_follows_a_correction(
    sample, front_end, serve, visit
):
    designer = visit(serve(sample.path, *front_end))
    designer.watch("P02_S3")
    designer.find(".wb-train").click()
    expect(designer.find(".wb-lane-model")).to_contain_text("trained on this recording")
    expect(designer.find(SCORED)).to_contain_text(re.compile("This model.*Simple rule.*Always"))
    designer.reads(0.23, "says low", lane="model")

    designer.page.get_by_label("Auto").check()
    designer.drag(0.2, 0.26)
    designer.press("2")
    designer.reads(0.23, "says high", lane="model")
    expect(designer.find(SCORED)).to_contain_text("Last model")
    assert list(sample.models) == ["draft-1", "draft-2"]

    designer.press("Escape", "Home", "n")
    wrong = sample.disagreements(sample.models.latest("engagement"), "P02_S3")
    assert designer.playhead() == round(wrong[0][0], 1)


def test_playback_goes_on_during_training_and_cancel_keeps_the_model(
    sample, front_end, serve, visit
):
    endless = sample.train("engagement", settings={"warm_steps": 10**9})
    designer = visit(serve(sample.path, *front_end))
    designer.find(".wb-train").click()
    expect(designer.find(".wb-status")).to_have_text("Training…")
    designer.press(" ")
    designer.wait_until_past(1)
    designer.press(" ")
    designer.drag(0.5, 0.55)
    designer.press("1")
    designer.saved()
    expect(designer.find(".wb-status")).to_have_text("Training…")

    designer.button("Cancel").click()
    expect(designer.find(".wb-status")).to_have_text("Cancelled. The model has not changed.")
    assert list(sample.models) == [endless.title]


def test_training_that_cannot_work_says_what_to_label(sample, serve, visit):
    designer = visit(serve(sample.path))
    designer.button("Try labelling restlessness").click()
    designer.press("t")
    expect(designer.find(".wb-status")).to_contain_text("Label a few seconds of calm and a few of")
    designer.drag(0.1, 0.2)
    designer.press("1", "t")
    expect(designer.find(".wb-status")).to_contain_text("Label a few seconds of restless too")


def test_real_recordings_are_replayed_relabelled_and_retrained(cafe, serve, visit):
    name = "0P9C0_0_3"
    designer = visit(serve(cafe.path))
    designer.watch(name)
    designer.press("t")
    designer.reads(0.65, "says low", lane="model")
    designer.drag(0.6, 0.7)
    designer.press("2", "t")
    designer.reads(0.65, "says high", lane="model")
    expect(designer.find(SCORED)).to_contain_text("Last model")


def test_settings_that_are_typed_faster_than_the_kernel_answers_are_all_kept(sample, serve, visit):
    designer = visit(serve(sample.path))
    designer.page.get_by_label("Recipe", exact=True).select_option("paper")
    designer.page.get_by_text("Settings").click()
    designer.page.get_by_label("epochs").fill("7")
    # One script changes two boxes, so that no answer can arrive between them.
    designer.find(".wb-settings").evaluate("""(form) => {
      for (const box of [...form.querySelectorAll("input")].slice(0, 2)) {
        box.value = "20";
        box.dispatchEvent(new Event("change"));
      }
    }""")
    expect(designer.find(".wb-train-panel")).to_contain_text("Cloning steps: 20")
    expect(designer.page.get_by_role("spinbutton", name="units")).to_have_value("20")
    expect(designer.page.get_by_role("spinbutton", name="epochs")).to_have_value("7")


def test_the_papers_recipe_takes_settings_and_draws_its_curves_as_it_goes(sample, serve, visit):
    designer = visit(serve(sample.path))
    designer.page.get_by_label("Recipe", exact=True).select_option("paper")
    designer.page.get_by_text("Settings").click()
    for name, value in {"cloning steps": "20", "rounds": "1000000", "units": "0"}.items():
        designer.page.get_by_label(name).fill(value)
        designer.press("Tab")
    expect(designer.find(".wb-recipe")).to_contain_text("units must be a whole number from 1")
    expect(designer.page.get_by_label("units")).to_have_value("32")
    designer.find(".wb-train").click()
    curves = re.compile("cloning loss, reward, discriminator accuracy")
    expect(designer.find(".wb-curve")).to_have_attribute("aria-label", curves)
    expect(designer.find(".wb-status")).to_have_text("PPO and GAIL…")
    designer.button("Cancel").click()
    expect(designer.find(".wb-status")).to_have_text("Cancelled.")

    designer.page.get_by_text("Settings").click()
    designer.page.get_by_role("spinbutton", name="rounds").fill("3")
    designer.find(".wb-train").click()
    expect(designer.find(SCORED)).to_contain_text("This model")
    model = sample.models.latest("engagement")
    assert (model.recipe, model.features, model.info["rl_frames"]) == ("paper", "derived", 3 * 2048)
