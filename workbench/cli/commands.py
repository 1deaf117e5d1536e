"""Each command calls `Project`, and gives back what to print."""

import json
import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from workbench.cli.wording import counted
from workbench.errors import InputError, quoted
from workbench.evaluation.comparison_text import REPORT_ENDINGS, statistics_note
from workbench.formats.delimited import check_destination, write_table
from workbench.formats.files import check_place
from workbench.progress import Progress
from workbench.project.project import READ_ONLY, RECEPTION, Project
from workbench.project.storage.folder import is_project

USER_FOLDER = user_data_path("body-language-workbench", appauthor=False)


def open_project(options: Namespace, progress: Progress) -> str:
    from workbench.cli import serving

    share, browser = None, not options.no_browser
    if options.share:
        from workbench.cli.sharing import Share

        share = Share.set_up(options.host, options.cert, options.key)
    elif given := [name for name in ("host", "cert", "key") if getattr(options, name)]:
        raise InputError(f"--{given[0]} goes with --share.")
    if options.lab and (options.read_only or options.notebook):
        raise InputError(
            "--read-only and --notebook are for the dashboard. JupyterLab runs any code."
        )
    notebook = options.notebook and options.notebook.resolve()
    if notebook and not (notebook.is_file() and notebook.suffix == ".ipynb"):
        raise InputError(f"There is no notebook at {notebook}.")
    project = (
        Project.open(options.project, read_only=options.read_only)
        if options.project
        else _sample(progress)
    )
    modes = {READ_ONLY: options.read_only, "WORKBENCH_OSC": options.osc}
    modes["WORKBENCH_SHARED"] = options.read_only or (share and not options.lab)
    os.environ.update({name: "1" for name, on in modes.items() if on})
    port = serving.choose_port(options.port, share)
    if options.lab:
        serving.serve_lab(project, port, browser=browser, share=share)
    else:
        serving.serve_dashboard(
            project, port, browser=browser, theme=options.theme, share=share, notebook=notebook
        )
    return ""


def new(options: Namespace, progress: Progress) -> str:
    sample = RECEPTION if options.reception else options.sample
    project = Project.create(options.project, rate=options.rate, sample=sample, progress=progress)
    if sample:
        return f"Made {project.path}, with {len(project.recordings)} simulated recordings."
    command = f"workbench import {quoted(options.project)} PATH"
    return f"Made {project.path}. Add recordings with: {command}"


def train(options: Namespace, progress: Progress) -> str:
    project = Project.open(options.project)
    model = project.train(
        options.attitude,
        recipe=options.recipe,
        features=options.features,
        name=options.name,
        settings=_settings(options.set),
        seed=options.seed,
        progress=progress,
    )
    people = counted(len(model.people), "participant")
    source = f", from {model.labelled_seconds / 60:.1f} minutes of {people}" * bool(model.people)
    lines = [f"Trained {model.title}: {model.recipe} on {model.features} features{source}."]
    if model.parts()[1].coefficients:
        table = model.coefficients()
        lines.append(table.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
    if project.saved_choices(model.attitude).keys() & {"training", "annotator"}:
        lines.append("The choices that were made for the page's Train button were not used.")
    return "\n".join([*lines, *model.notes])


def predict(options: Namespace, progress: Progress) -> str:
    project = Project.open(options.project)
    model = project.models[options.model]
    check_destination(options.out)
    table = (Project.open(options.on) if options.on else project).predict(model, progress=progress)
    write_table(table, options.out)
    return f"Wrote {counted(len(table), 'prediction')} to {options.out}."


def compare(options: Namespace, progress: Progress) -> str:
    for table in filter(None, (options.csv, options.recordings_csv)):
        check_destination(table)
    if options.csv and options.csv == options.recordings_csv:
        raise InputError(f"Both tables would be written to {options.csv}. Give each its own file.")
    if options.report:
        check_place(options.report, REPORT_ENDINGS)
    comparison = Project.open(options.project).compare(
        options.attitude,
        recipes=options.recipes,
        features=options.features,
        models=options.models,
        by=options.by,
        seed=options.seed,
        jobs=options.jobs,
        scheduler=options.scheduler,
        progress=progress,
    )
    if options.csv:
        comparison.to_csv(options.csv)
    if options.recordings_csv:
        comparison.to_csv(options.recordings_csv, by_recording=True)
    if options.report:
        comparison.to_html(options.report)
    tests = comparison.statistics() if options.statistics else {}
    if options.json:
        found = {title: json.loads(t.to_json(orient="records")) for title, t in tests.items()}
        extra = {"statistics": found} if options.statistics else {}
        return json.dumps(comparison.summary() | extra, indent=2)
    parts = [repr(comparison)]
    for title, table in tests.items():
        parts.append(f"{title}\n{table.to_string(index=False, float_format='{:.3f}'.format)}")
    return "\n\n".join(parts + [statistics_note(tests)] * options.statistics)


def _settings(given: list[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for name, equals, text in (one.partition("=") for one in given):
        if not equals:
            raise InputError(f"Give a setting as NAME=VALUE, such as units=64 (found {name!r}).")
        settings[name] = text
        for kind in (float, int):
            with suppress(ValueError):
                settings[name] = kind(text)
    return settings


def _sample(progress: Progress) -> Project:
    folder = Path(os.environ.get("WORKBENCH_SAMPLE", USER_FOLDER / "sample"))
    if is_project(folder):
        return Project.open(folder)
    print(f"Building the sample project in {folder}", flush=True)
    return Project.create(folder, sample=True, progress=progress)
