import json
import zipfile

from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)
from playwright.sync_api import expect

from tests.browser.designer import Designer, until
from tests.browser.launching import PLAIN_VOILA, write_notebook
from tests.recordings import contents, glancing, label_glances, small_project
from workbench import Trigger
from workbench.resources import resource_folder

ODD = "<img src=x onerror=alert(1)>\"'/../"
PAGES = ("Compare", "Import", "Record", "Live", "Crowd", "Teach", "Audience")
SMALL = {"width": 1000, "height": 560}
# Keeps the page's socket to its kernel.
KEEP_SOCKET = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { window.kernel = this; send.call(this, data); };
"""


def test_every_page_works_with_no_network_and_shows_odd_names_as_text(tmp_path, serve, visit):
    """`visit` fails on any request to another host, and the browser could reach none."""
    project = small_project(tmp_path / "<b>é '")
    project.add_recordings(
        glancing(f"{ODD} take", 9, people=("<i>a", "<i>b"), participant=ODD, stage=ODD)
    )
    project.change_attitude("engagement", values=[f"{ODD}low", f"{ODD}high"])
    label_glances(
        project, f"{ODD} take", actor="<i>a", values=(f"{ODD}high", f"{ODD}low"), annotator=ODD
    )
    project.change_attitude("engagement", name=ODD)
    project.train(ODD, name=ODD)
    project.set_triggers(ODD, [Trigger("opens", f"{ODD}high")])
    project.teach(ODD, seed=1)
    designer = visit(serve(project.path))
    page = designer.page
    page.set_viewport_size(SMALL)
    designer.sees(f"{ODD} take")
    for name in PAGES:
        page.get_by_role("navigation", name="Pages").get_by_text(name).click()
        shown = page.locator(".wb-page > .wb-pages > :not([hidden])")
        if name == "Import":
            shown.get_by_role("button", name="In the project").click()
            expect(shown.get_by_label(f"Name of {ODD} take")).to_have_value(f"{ODD} take")
        else:
            expect(shown).to_contain_text(ODD)
        assert page.locator(".wb :is(img, script)").count() == 0

    page.get_by_role("navigation", name="Pages").get_by_text("Import").click()
    with page.expect_download() as download:
        designer.button("The whole project").click()
    assert "project/project.sqlite" in zipfile.ZipFile(download.value.path()).namelist()
    designer.button("Erase a participant…").click()
    page.get_by_label("Participant to erase").select_option(ODD)
    designer.button("Erase for good").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"Erased {ODD} take, and 6 label edits")
    assert project.models_to_retrain() == [ODD] and len(project.recordings) == 6
    assert [file.name for file in tmp_path.iterdir()] == [project.path.name]


def test_every_page_opens_in_jupyterlab_where_the_lessons_are_ones_own(tmp_path, serve, visit):
    project = small_project(tmp_path / "study")
    pages = "Tab([Studio(session), *(page(session) for page in (Compare, Import, Record, Live))])"
    write_notebook(
        project.path, f"from ipywidgets import Tab\nsession = Session(Project.open('.'))\n{pages}"
    )
    designer = visit(serve(project.path, "--lab"))
    for number, text in enumerate(("Models", "Drop", "Scenario", "Triggers"), 1):
        designer.page.locator(".widget-tab-bar li, .jupyter-widget-tab .lm-TabBar-tab").nth(
            number
        ).click()
        expect(designer.find(".wb:visible")).to_contain_text(text)
    assert len(list(project.path.glob("lessons/*/*.ipynb"))) == 12


def test_read_only_mode_refuses_writes_sent_straight_to_the_kernel_which_ends_with_its_tab(
    tmp_path, serve, browser
):
    project = small_project(tmp_path / "study")
    project.train("engagement")
    project.set_triggers("engagement", [Trigger("opens", "high")])
    before, server = contents(project.path), serve(project.path, "--read-only")
    designer = Designer(browser, server.address)
    sent, heard = [], []
    designer.page.add_init_script(KEEP_SOCKET)
    designer.page.on(
        "websocket",
        lambda socket: (
            socket.on("framesent", sent.append),
            socket.on("framereceived", heard.append),
        ),
    )
    designer.arrive()
    expect(designer.find(".wb-header")).to_contain_text("Read-only")
    expect(designer.find(".wb-header")).not_to_contain_text("Import")
    designer.watch("P2_S1")
    frame = next(frame for frame in sent if b'"action":"select"' in frame)
    header, parent, metadata, request = map(json.loads, deserialize_msg_from_ws_v1(frame)[1])
    change = {
        "recording": "P2_S1",
        "actor": "user",
        "attitude": "engagement",
        "changes": [{"start": 0, "end": 9, "value": 0}],
    }
    request["data"]["content"] = {"id": "straight", "action": "edit", "with": change}
    code = {"code": f"open({str(project.path / 'ran')!r}, 'w')", "silent": False}
    for kind, content in (("execute_request", code), ("comm_msg", request)):
        parts = header | {"msg_type": kind, "msg_id": kind}, parent, metadata, content
        message = serialize_msg_to_ws_v1([json.dumps(part).encode() for part in parts], "shell")
        designer.page.evaluate("(bytes) => kernel.send(new Uint8Array(bytes))", list(message))
    until(
        lambda: (
            designer.page.wait_for_timeout(50)
            or any("nothing can be changed" in str(f) for f in heard)
        )
    )
    for name in ("Live", "Triggers"):
        designer.button(name).click()
    for label in ("Share of trigger 1", "Name of trigger 1", "Remove trigger 1"):
        expect(designer.page.get_by_label(label)).to_be_disabled()
    assert designer.page.request.get(f"{server.address}voila/files/dashboard.ipynb").status == 403
    assert contents(project.path) == before and server.kernels()
    # The server looks for tabs every five seconds, and waits longer for one that it has never seen.
    designer.page.wait_for_timeout(6000)
    designer.leave()
    until(lambda: not server.kernels())


def test_an_authors_own_arrangement_is_published_with_plain_voila(tmp_path, serve, browser):
    project = small_project(tmp_path / "study")
    notebook, environment = (
        resource_folder("notebooks") / "own-dashboard.ipynb",
        {"WORKBENCH_PROJECT": str(project.path), "JUPYTER_PREFER_ENV_PATH": "1"},
    )
    designer = Designer(
        browser, serve(notebook, command=PLAIN_VOILA, environment=environment).address
    )
    designer.arrive()
    designer.sees("P1_S1")
    designer.reads(0.1, "high")
    designer.leave()
