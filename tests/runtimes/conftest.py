from importlib import import_module

import pytest

from tests.runtimes.scripts import Engine
from tests.runtimes.studies import Studies


@pytest.fixture(scope="session")
def engines(tmp_path_factory, unavailable):
    """Gives the engine for a language. Each has a module here, which prepares its driver."""
    started = {}

    def engine_for(language):
        if language not in started:
            folder = tmp_path_factory.mktemp(language)
            module = import_module(f"tests.runtimes.{language}")
            started[language] = Engine(module.driver_command(folder, unavailable), folder)
        return started[language]

    return engine_for


@pytest.fixture(params=["javascript", "csharp", "gdscript"])
def engine(request, engines):
    return engines(request.param)


@pytest.fixture(scope="session")
def studies(tmp_path_factory, real_data):
    return Studies(tmp_path_factory.mktemp("studies"))
