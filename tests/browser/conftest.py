from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import Error

from tests.browser.designer import Designer
from tests.browser.launching import NO_BROWSER, find_browser, launched_browser, served

_IS_DRAWN = """new Promise((answer) => {
  requestAnimationFrame(() => answer(true));
  setTimeout(() => answer(false), 5000);
})"""


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Adds what the open tabs show to a failed test's report, for failures that seldom repeat."""
    report = yield
    if report.failed and call.when == "call" and (browser := item.funcargs.get("browser")):
        for page in (page for context in browser.contexts for page in context.pages):
            with suppress(Error):
                text = page.inner_text("body", timeout=5000)
                report.sections.append((f"Text of {page.url}", text))
                report.sections.append(("Is the tab being drawn?", str(page.evaluate(_IS_DRAWN))))
    return report


@pytest.fixture(scope="session")
def browser(unavailable):
    if not find_browser():
        unavailable(NO_BROWSER)
    with launched_browser() as browser:
        yield browser


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(served(*arguments, **options))


@pytest.fixture
def visit(browser, serve):
    """Opens a tab on a server. The test fails if the browser complained of anything."""
    designers = []

    def open_tab(server, prepare=lambda page: None, page=None, beside=None):
        designers.append(Designer(browser, server.address, sharpness=0.5, beside=beside))
        prepare(designers[-1].page)
        designers[-1].arrive(page)
        return designers[-1]

    yield open_tab
    complaints = [complaint for designer in designers for complaint in designer.complaints]
    for designer in designers:
        designer.leave()
    assert not complaints


@pytest.fixture(params=[[], ["--lab"]], ids=["voila", "lab"])
def front_end(request):
    """The options of `workbench open` for each place where the page is shown."""
    return request.param


@pytest.fixture(
    params=[[], pytest.param(["--lab"], marks=pytest.mark.thorough)], ids=["voila", "lab"]
)
def either_front_end(request):
    """As `front_end`, but JupyterLab's turn is left out of the usual run, to keep that short."""
    return request.param
