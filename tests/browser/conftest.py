from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import Error

from tests.browser.designer import SKIP_DRAWING, Designer
from tests.browser.launching import (
    HEADLESS_SHELL,
    NO_BROWSER,
    browser_with_profile,
    find_browser,
    free_port,
    served,
)

_IS_DRAWN = """new Promise((answer) => {
  requestAnimationFrame(() => answer(true));
  setTimeout(() => answer(false), 5000);
})"""


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Adds what the open tabs show to a failed test's report, for failures that seldom repeat."""
    report = yield
    if report.failed and call.when == "call" and (browser := item.funcargs.get("browser")):
        for page in browser.pages[1:]:
            with suppress(Error):
                text = page.inner_text("body", timeout=5000)
                report.sections.append((f"Text of {page.url}", text))
                report.sections.append(("Is the tab being drawn?", str(page.evaluate(_IS_DRAWN))))
    return report


@pytest.fixture(scope="session")
def browser(unavailable, tmp_path_factory):
    if not find_browser(HEADLESS_SHELL):
        unavailable(NO_BROWSER)
    with browser_with_profile(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture(scope="session")
def port():
    """One port for all of a worker's servers, since the browser's cache goes by address."""
    return free_port()


@pytest.fixture
def serve(forked_python, port):
    """Starts a server. It and its kernels are forked, unless the test gives its own options."""
    forked = {
        "command": [*forked_python.command, "-m", "workbench"],
        "environment": forked_python.environment,
    }
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(
            served(*arguments, port=port, **options or forked)
        )


@pytest.fixture
def visit(browser, serve, request):
    """Opens a tab on a server. The test fails if the browser complained of anything.

    The 3D view stays blank unless the test is marked `draws_3d`.
    """
    designers = []

    def open_tab(server, prepare=lambda page: None, page=None):
        designer = Designer(browser, server.address)
        designers.append(designer)
        if not request.node.get_closest_marker("draws_3d"):
            designer.page.add_init_script(SKIP_DRAWING)
        prepare(designer.page)
        designer.arrive(page)
        return designer

    yield open_tab
    complaints = [complaint for designer in designers for complaint in designer.complaints]
    for page in browser.pages[1:]:
        page.close()
    assert not complaints


@pytest.fixture(params=[[], ["--lab"]], ids=["voila", "lab"])
def front_end(request):
    """The options of `workbench open` for each place where the page is shown."""
    return request.param
