"""The chart in docs/figures.md, which a benchmark draws."""

import os
from collections.abc import Iterator

from PIL.Image import Image

from benchmarks.teaching import measure_ratings
from docs.scripts.pictures.tab import screenshot
from docs.scripts.pictures.workspace import Workspace


def teaching_curves(workspace: Workspace) -> Iterator[Image]:
    """Run the benchmark `ratings`, and yield its chart."""
    os.environ["WORKBENCH_PLOTS"] = str(workspace.home)
    for figure in measure_ratings(workspace.home):
        print(f"  {figure}", flush=True)
    page = workspace.browser.new_page()
    page.set_viewport_size({"width": 760, "height": 420})
    page.goto((workspace.home / "teaching-curves.html").as_uri())
    page.locator(".point").first.wait_for()
    yield screenshot(page)
