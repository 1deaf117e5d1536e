"""Two people use the workbench at once on a real JupyterHub, under a URL prefix."""

import re
import shutil
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.designer import SKIP_DRAWING, Designer
from tests.browser.hosts.hub import PROXY, running_hub
from tests.recordings import glancing, small_project
from tests.videos import READ_FRAME_NUMBER, write_video
from workbench import Project
from workbench.cli import main

# A hub's names are often addresses, which have to be escaped in a URL.
USERS = ("ann", "bo@example.org")
LESSON = "lessons/1-the-loop.ipynb"
_FIRST_FRAME = f"[...document.querySelectorAll('.wb-video canvas')].map({READ_FRAME_NUMBER})[0]"


@pytest.fixture
def hub(tmp_path, forked_python, unavailable):
    if not PROXY.exists():
        unavailable("The hub's test needs `npm ci` in widgets/.")
    with running_hub(
        tmp_path / "hub", USERS, forked_python.command, forked_python.environment
    ) as running:
        yield running


class HubUser(Designer):
    """A person with cookies of their own, and a folder of lessons in their home folder."""

    def __init__(self, browser, hub, name, practice):
        super().__init__(browser, f"{hub.address}user/{name}/")
        self.name, self.home, self.videos = name, hub.home(name), []
        self.page.add_init_script(SKIP_DRAWING)
        self.page.on("request", lambda r: "/video/" in r.url and self.videos.append(r.url))
        assert main(["lessons", str(self.home / "lessons")]) == 0
        add_import_cell(self.home / LESSON)
        shutil.copytree(practice.path, self.home / "lessons/practice")
        self.page.goto(f"{hub.address}hub/user-redirect/lab/tree/{LESSON}")
        self.page.get_by_label("Username").fill(name)
        self.page.get_by_label("Password").fill(hub.password)
        self.page.get_by_role("button", name="Sign in").click(no_wait_after=True)

    def run_lesson(self):
        expect(self.find("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
        self.run_cell(0)

    def project(self):
        return Project.open(self.home / "lessons/practice")

    def shows_video(self, frame):
        self.page.wait_for_function(f"{_FIRST_FRAME} === {frame}")

    def status_of(self, address):
        """Follows redirects, as a person would who pasted the address into their browser."""
        return self.page.request.get(address, headers={"Range": "bytes=0-9"}).status


def add_import_cell(notebook):
    cells = nbformat.read(notebook, 4)
    first = next(cell for cell in cells.cells if cell.cell_type == "code")
    source = "from workbench.ui import Import\nImport(project)"
    cells.cells.insert(cells.cells.index(first) + 1, nbformat.v4.new_code_cell(source))
    nbformat.write(cells, notebook)


def test_two_people_go_from_logs_to_a_package_at_once(tmp_path, hub, browser):
    # The lesson would build the whole sample, which is slow to make and to train on.
    practice = small_project(tmp_path / "practice")
    practice.add_recordings([glancing("P02_S3", 7, participant="P2")])
    users = [HubUser(browser.browser, hub, name, practice) for name in USERS]
    for user in users:
        user.run_lesson()
    for number, user in enumerate(users):
        user.sees("P02_S3")
        expect(user.page.get_by_label("Labelling as")).to_have_value(user.name)
        user.run_cell(1)
        log, video = (tmp_path / f"own{number}{suffix}" for suffix in (".csv", ".mp4"))
        glancing(log.stem, number, seconds=20).to_frame().to_csv(log, index=False)
        write_video(video, 1, first=1000 * (number + 1))
        user.find(".wb-import [data-chooses=Files]").set_input_files([log, video])
    for user in users:
        user.page.get_by_label("Engine").first.select_option("openxr")
        user.page.locator(".wb-logs").get_by_role("button", name="Import", exact=True).click()
    for number, user in enumerate(users):
        expect(user.find(".wb-video-sending")).to_contain_text(f"Added the video of own{number}")
        user.watch(f"own{number}")
        user.shows_video(1000 * (number + 1))
        user.drag(0.2, 0.6)
        user.press("2", "t")
    for number, user in enumerate(users):
        expect(user.find(".wb-lane-model")).to_contain_text("trained on this recording")
        user.button("Export…").click()
        user.page.get_by_role("dialog").get_by_label("The web").check()
        with user.page.expect_download() as download:
            user.button("Export").click()
        assert "body-language/detector.json" in zipfile.ZipFile(download.value.path()).namelist()
        own = [span for span in user.project().spans() if span.recording.startswith("own")]
        assert [(span.recording, span.annotator) for span in own] == [(f"own{number}", user.name)]
        assert user.complaints == []

    for user, other in (users, users[::-1]):
        address = user.videos[0]
        assert address.startswith(f"{user.address}workbench/video/")
        assert user.status_of(address) == 206
        assert other.status_of(address) == 403
        assert other.status_of(address.replace(user.address, other.address)) == 404

    ann, bo = users
    ann.leave()
    bo.page.goto(f"{hub.address}hub/user-redirect/voila/render/lessons/dashboard.ipynb")
    bo.button("Open a folder…").click()
    bo.page.get_by_label("Folder", exact=True).fill("~/lessons/practice")
    bo.press("Enter")
    bo.watch("own1")
    bo.shows_video(2000)
    bo.page.reload()
    expect(bo.page.get_by_label("Labelling as")).to_have_value(bo.name)
    bo.page.get_by_role("link", name="Projects").click()
    expect(bo.find(".wb-recent")).to_be_visible()
    # Plain Voila's own page asks the internet for style sheets and for MathJax.
    assert [text for text in bo.complaints if not re.search("fontawesome|mathjax", text)] == []
    bo.leave()
