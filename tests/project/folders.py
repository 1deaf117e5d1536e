"""Looks into a project's folder, and tampers with it, as no public call does."""

import sqlite3
from contextlib import closing, contextmanager

import pytest

from tests.recordings import contents
from workbench import WorkbenchError


def database(project):
    return project.path / "project.sqlite"


def pose_file(project, recording):
    return project.path / "recordings" / project.recordings.listing(recording).file


def sql(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def snapshot(project):
    """Return a function that overwrites the database with what it holds now."""
    saved = database(project).read_bytes()
    return lambda: database(project).write_bytes(saved)


def traces(project, *texts):
    """Return the project's files that contain any of `texts`."""
    files = contents(project.path).items()
    return [file for file, data in files if any(text.encode() in data for text in texts)]


@contextmanager
def refused(folder, message=None, error=WorkbenchError):
    """Check that the block raises an error that matches `message`, and changes no file."""
    before = contents(folder)
    with pytest.raises(error, match=message):
        yield
    assert contents(folder) == before
