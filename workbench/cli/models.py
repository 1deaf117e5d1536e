"""The commands that train models, compare them and write their predictions."""

import json
from argparse import Namespace
from contextlib import suppress

from workbench.cli.console import pick
from workbench.errors import InputError
from workbench.evaluation.comparison_text import REPORT_ENDINGS, statistics_note
from workbench.features.cues import display_name
from workbench.formats.delimited import check_destination, write_table
from workbench.formats.files import check_output_path
from workbench.progress import Progress
from workbench.project.plurals import counted
from workbench.project.project import Project


def train(options: Namespace, progress: Progress) -> str:
    """Train and save a model, and describe it."""
    project = Project.open(options.project)
    model = project.train(
        options.attitude,
        **pick(options, "recipe", "features", "name", "seed", "signals", "zones", "partner"),
        settings=_parse_settings(options.set),
        progress=progress,
    )
    people = counted(len(model.people), "participant")
    source = f", from {model.labelled_seconds / 60:.1f} minutes of {people}" * bool(model.people)
    lines = [
        f"Trained {model.title}: {model.recipe} on {display_name(model.features)} features{source}."
    ]
    if model.features_and_recipe()[1].coefficients:
        table = model.coefficients()
        lines.append(table.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
    if project.saved_choices(model.attitude).keys() & {"training", "annotator"}:
        lines.append("The choices that were made for the page's Train button were not used.")
    return "\n".join([*lines, *model.notes])


def predict(options: Namespace, progress: Progress) -> str:
    """Write a model's predictions for every recording in a project."""
    project = Project.open(options.project)
    model = project.models[options.model]
    check_destination(options.out)
    target = Project.open(options.on) if options.on else project
    if options.events and options.all_values:
        raise InputError("--all-values is for frames, so it cannot go with --events.")
    if options.events:
        table = target.events(model, progress=progress)
        write_table(table, options.out)
        return f"Wrote {counted(len(table), 'event')} to {options.out}."
    table = target.predict(model, all_values=options.all_values, progress=progress)
    write_table(table, options.out)
    return f"Wrote {counted(len(table), 'prediction')} to {options.out}."


def compare(options: Namespace, progress: Progress) -> str:
    """Score recipes and models by cross-validation, and print or write the results."""
    for table in filter(None, (options.csv, options.recordings_csv)):
        check_destination(table)
    if options.csv and options.csv == options.recordings_csv:
        raise InputError(f"Both tables would be written to {options.csv}. Give each its own file.")
    if options.report:
        check_output_path(options.report, REPORT_ENDINGS)
    comparison = Project.open(options.project).compare(
        options.attitude,
        **pick(options, "recipes", "features", "models", "by", "seed", "jobs", "scheduler"),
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
        records = {title: json.loads(t.to_json(orient="records")) for title, t in tests.items()}
        extra = {"statistics": records} if options.statistics else {}
        return json.dumps(comparison.summary() | extra, indent=2)
    parts = [repr(comparison)]
    for title, table in tests.items():
        parts.append(f"{title}\n{table.to_string(index=False, float_format='{:.3f}'.format)}")
    return "\n\n".join(parts + [statistics_note(tests)] * options.statistics)


def _parse_settings(given: list[str]) -> dict[str, object]:
    """Return `NAME=VALUE` texts as a dict, with each value as an int or a float if it is one."""
    settings: dict[str, object] = {}
    for name, equals, text in (one.partition("=") for one in given):
        if not equals:
            raise InputError(f"Give a setting as NAME=VALUE, such as units=64 (found {name!r}).")
        settings[name] = text
        for kind in (float, int):
            with suppress(ValueError):
                settings[name] = kind(text)
    return settings
