import zipfile

from playwright.sync_api import expect

from tests.recordings import small_project
from workbench.games.engines import GAME_ENGINES


def downloaded(designer, button):
    with designer.page.expect_download() as download:
        designer.button(button).click()
    return download.value


def test_the_label_page_exports_a_package_before_and_after_training(tmp_path, serve, visit):
    project = small_project(tmp_path / "study")
    designer = visit(serve(project.path))
    dialog = designer.page.get_by_role("dialog")
    designer.button("Export…").click()
    dialog.get_by_label("Unreal or another engine").check()
    expect(designer.button("Export")).to_be_disabled()
    dialog.get_by_label("The web").check()
    expect(dialog).to_contain_text("no model of engagement yet. The package can still record")
    assert downloaded(designer, "Export").suggested_filename == "body-language-web.zip"
    expect(designer.button("detector.json alone")).to_have_count(0)

    project.train("engagement")
    expect(dialog).to_contain_text("These files have no model. Export again for “draft-1”.")
    designer.press("Escape")
    designer.button("Export…").click()
    expect(dialog.get_by_label("The web")).to_be_checked()
    package = downloaded(designer, "Export")
    assert package.suggested_filename == "engagement-draft-1-web.zip"
    expect(dialog.get_by_role("listitem")).to_have_text(list(GAME_ENGINES["web"].steps()))
    alone = downloaded(designer, "detector.json alone")
    assert alone.suggested_filename == "detector.json"
    with zipfile.ZipFile(package.path()) as files:
        assert alone.path().read_bytes() == files.read("body-language/detector.json")
