import pytest

from workbench import inspect_logs


@pytest.fixture
def save(tmp_path):
    """Return a function that writes a table, text or bytes to a file, and makes its folders."""

    def save(content, name="log.csv", **options):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if hasattr(content, "to_csv"):
            content = content.to_csv(**{"index": False, **options})
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return save


@pytest.fixture
def inspect(save):
    def inspect(content, axes="unity", name="log.csv", **mapping):
        [found] = inspect_logs(save(content, name), axes, mapping=mapping)
        return found

    return inspect


@pytest.fixture
def read(inspect):
    def read(content, axes="unity", name="log.csv", **mapping):
        found = inspect(content, axes, name, **mapping)
        assert not found.warnings
        [recording] = found.checked_recordings()
        return recording

    return read
