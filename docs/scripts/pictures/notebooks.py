"""Pictures of the first lesson and of linked widgets, in JupyterLab."""

from collections.abc import Iterator

import nbformat
from PIL.Image import Image
from playwright.sync_api import expect

from docs.scripts.pictures.tab import Tab, area_of
from docs.scripts.pictures.workspace import Workspace
from tests.browser.launching import served
from workbench import Project

_CELLS = 4
"""The third cell of own-data.ipynb shows the widgets, and the fourth adds lanes to them."""


def jupyterlab(workspace: Workspace) -> Iterator[Image]:
    """Yield the first lesson as it opens, and the linked widgets of own-data.ipynb."""
    folder = Project.create(workspace.home / "notebooks").path
    with served(folder, "--lab") as server:
        root, token = server.address.split("/lab")[0], server.address.partition("?")[2]

        def open_notebook(path: str) -> Tab:
            address = f"{root}/lab/workspaces/{len(workspace.browser.pages)}/tree/{path}?{token}"
            tab = Tab(workspace.browser, address, workspace.home)
            tab.page.goto(address)
            expect(tab.find("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
            return tab

        tab = open_notebook("lessons/designer/1-the-loop.ipynb")
        tab.find(".jp-DirListing-item:has-text('10-')").wait_for()
        yield tab.picture()

        notebook = nbformat.read(folder / "own-data.ipynb", 4)
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"][:_CELLS]
        nbformat.write(notebook, folder / "widgets.ipynb")
        tab = open_notebook("widgets.ipynb")
        tab.page.set_viewport_size({"width": 1200, "height": 1900})
        cells = tab.page.locator(".jp-CodeCell")
        for number in range(_CELLS):
            tab.run_cell(number)
            cells.nth(number).locator(".jp-InputPrompt", has_text=f"[{number + 1}]").wait_for()
        widgets = cells.nth(2)
        widgets.get_by_text("bobbing").first.wait_for()
        widgets.locator(".xtick").first.wait_for()
        widgets.scroll_into_view_if_needed()
        yield tab.picture(area_of(widgets))
