from types import SimpleNamespace

import pytest

from workbench.cli import main


@pytest.fixture
def workbench(capsys, tmp_path, monkeypatch):
    """Runs a command in the test's own folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(command, *paths, status=0):
        try:
            found = main([*command.split(), *map(str, paths)])
        except SystemExit as stop:
            found = stop.code
        out, err = capsys.readouterr()
        assert found == status, err
        return SimpleNamespace(out=out, err=err)

    return run
