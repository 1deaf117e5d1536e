import socket
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.launching import write_notebook
from tests.recordings import glancing, small_project
from workbench import Stream, Trigger


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        return str(free.getsockname()[1])


def test_a_played_recording_fires_a_trigger_is_labelled_retrained_on_and_captured(
    tmp_path, front_end, serve, visit
):
    project = small_project(tmp_path / "study")
    project.train("engagement")
    project.add_recordings(glancing("visitor", 9, seconds=240))
    if front_end:
        write_notebook(project.path, "Live(Project.open('.'))")
    designer = visit(serve(project.path, *front_end))
    page, port = designer.page, free_port()
    if not front_end:
        designer.button("Live").click()

    designer.button("Triggers").click()
    designer.button("Trigger").click()
    lanes = designer.find(".wb-triggers .wb-lane-names")
    expect(lanes).to_contain_text("she_opens_upfires 3 times")
    for label, text, said in (
        ("Share", "120", "could never fire"),
        ("Share", "70", ""),
        ("Cool-down", "15", ""),
    ):
        page.get_by_label(f"{label} of trigger 1").fill(text)
        designer.press("Enter")
        problem = designer.find(".wb-triggers .wb-side-panel > .wb-problem")
        expect(problem).to_contain_text(said) if said else expect(problem).to_be_empty()
    expect(lanes).to_contain_text("fires 2 times")
    designer.button("Remove trigger 1").click()
    expect(lanes).not_to_contain_text("she_opens_up")
    designer.press("Control+z")
    expect(lanes).to_contain_text("fires 2 times")
    assert project.triggers("engagement") == (Trigger("she_opens_up", "high", 0.7, 5, 0.5, 15),)

    designer.button("Export…").click()
    page.get_by_label("Unreal or another engine").check()
    with page.expect_download() as download:
        designer.button("Export").click()
    assert download.value.suggested_filename == "engagement-draft-1-unreal.onnx"
    assert Stream(download.value.path()).triggers == project.triggers("engagement")
    project.label("P1_S1", "engagement", 0, 1, "high")
    expect(designer.find(".wb-triggers").get_by_title("Undo (Ctrl+Z)")).to_be_enabled()
    designer.press("Control+z", "Control+z", "Control+z", "Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

    designer.button("Stream").click()
    page.get_by_text("Connection").click()
    page.get_by_label("Port", exact=True).fill(port)
    page.get_by_label("Participant").fill("P7")
    designer.button("Listen").click()
    designer.find("button.wb-record").click()
    command = ["play", project.path, "visitor", "--to", port, "--speed", "3"]
    with subprocess.Popen([sys.executable, "-m", "workbench", *command]) as player:
        try:
            expect(designer.find(".wb-fired")).to_contain_text("she_opens_up")
            expect(designer.find(".wb-stream .wb-replay")).to_have_attribute(
                "data-recording", "the stream"
            )
            designer.press("2")
            expect(designer.find(".wb-stream .wb-held")).to_have_text("Labelling high")
            page.wait_for_timeout(500)
            designer.press("0", "t")
            expect(page.get_by_label("Now")).to_contain_text("draft-2 says")
            expect(designer.find(".wb-stream-state")).to_contain_text("Receiving")
            designer.button("Stop recording").click()
            expect(designer.find(".wb-stream .wb-toolbar")).to_contain_text("Saved as live")
        finally:
            player.kill()
    assert project.has_step_to("undo") and not project.has_step_to("redo")
    assert project.triggers("engagement")[0].cooldown == 15
    [name] = [name for name in project.recordings if name.startswith("live")]
    saved = project.recordings[name]
    assert saved.duration > 4 and saved.metadata["participant"] == "P7"
    assert [span.value for span in project.spans(recording=name)] == ["high"]
    assert name in project.models.latest("engagement").recordings


def test_a_sensor_has_a_height_and_a_sender_with_no_body_is_explained(tmp_path, serve, visit):
    project = small_project(tmp_path / "study")
    project.train("engagement")
    designer = visit(serve(project.path))
    page, port = designer.page, free_port()
    designer.button("Live").click()
    page.get_by_text("Connection").click()
    expect(page.get_by_label("Sensor height")).to_be_hidden()
    page.get_by_label("Engine", exact=True).select_option("azure_kinect")
    page.get_by_label("Sensor height").fill("1.2")
    page.get_by_label("Port", exact=True).fill(port)
    designer.button("Listen").click()
    expect(page.get_by_text("Waiting on")).to_be_visible()
    address = page.get_by_label("Address for a web game", exact=True).input_value()
    page.get_by_role("button", name="Copy").click()
    page.get_by_label("Participant").press("Control+v")
    expect(page.get_by_label("Participant")).to_have_value(address)
    assert page.evaluate(
        """(address) => new Promise((done) => Object.assign(
            new WebSocket(address), { onopen: () => done(true), onerror: () => done(false) }))""",
        address,
    )
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        sender.sendto(b"/VMC/Ext/Blend/Apply\0\0\0\0,\0\0\0", ("127.0.0.1", int(port)))
    expect(page.get_by_text("(/VMC/Ext/Blend/Apply), but they give no person")).to_be_visible()

    designer.button("Export…").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Unreal or another engine").check()
    dialog.get_by_label("Axes", exact=True).select_option("azure_kinect")
    dialog.get_by_label("Sensor height").fill("1.2")
    dialog.get_by_label("Sensor tilt").fill("-10")
    with page.expect_download(timeout=120_000) as download:
        dialog.get_by_role("button", name="Export", exact=True).click()
    download.value.save_as(tmp_path / "a.onnx")
    axes = Stream(tmp_path / "a.onnx").detector.axes
    assert (axes.name, axes.lift, axes.tilt) == ("azure_kinect", 1.2, -10)
