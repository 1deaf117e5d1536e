"""The options of the commands that import, export and manage recordings and labels."""

from typing import Any

from workbench.cli import (
    importing,
    labels,
)
from workbench.cli.options.shared_options import (
    AXES_OPTION,
    HEIGHT_HELP,
    POSITION_OPTION,
    TILT_HELP,
    AddArgument,
    ExpandWildcards,
    command_group,
    plain_command,
    project_command,
)
from workbench.labels.gaps import GAPS
from workbench.logs.mapping import FORWARD_AXES, METRES, THREE_COLUMN_ROTATIONS, TIME_UNITS


def add_commands(group: Any) -> None:
    """Add these commands to the parser's group of commands."""
    _import_commands(group)
    _recording_commands(group)
    _label_commands(group)


def _import_commands(group: Any) -> None:
    add = project_command(
        group,
        "import",
        importing.import_recordings,
        "Add recordings to a project. The files can be a game's logs, or plain tables in the "
        "workbench's own format (docs/reference/formats.md). If a log is unclear, the command "
        "imports nothing and prints a question, which you answer with an option such as "
        "`--head`. The project remembers your answers for later logs with the same columns. "
        "Importing the same log again only updates its metadata, such as the participant. So "
        "you can repeat an import to add `--index`.",
        "guides/importing",
    )
    add(
        "paths",
        nargs="+",
        action=ExpandWildcards,
        metavar="PATH",
        help="The files, folders or zip files to import.",
    )
    add(
        "--index",
        metavar="CSV",
        help="A table that gives each recording's participant, stage and other metadata. Without "
        "it, each recording counts as a different person. A model may then be tested on "
        "someone it was trained on, and score too high.",
    )
    add(
        "--name", metavar="NAME", help="The name to give the recording, if you import only one log."
    )
    add(
        "--replace",
        action="store_true",
        help="If the project already has a recording of this name, replace its poses and keep its "
        "labels. `workbench recordings restore` can put the old poses back.",
    )
    add(
        "--add-values",
        action="store_true",
        help="Let a `--label-column` add new values to an existing attitude.",
    )
    _mapping_options(add)

    add = plain_command(
        group,
        "inspect",
        importing.inspect,
        "Show how a log would be read, without importing it. The command prints its guesses, its "
        "warnings, and the questions that you still need to answer.",
        "guides/importing",
    )
    add("path", metavar="PATH", help="A log file, a folder or a zip file.")
    add("--json", action="store_true", help="Print JSON instead of text.")
    add(
        "--save-mapping",
        metavar="TOML",
        help="Write the guesses to a mapping file, which you can edit and then give to "
        "`--mapping`.",
    )
    _mapping_options(add)


def _recording_commands(top: Any) -> None:
    group = command_group(
        top, "recordings", "Export, rename or remove recordings, or add their videos."
    )
    add = project_command(
        group,
        "export",
        importing.export_recordings,
        "Write each recording as a table of poses. One more table lists the recordings' metadata.",
        "reference/formats",
    )
    add("out", metavar="OUT", help="A `.zip` file, or a new or empty folder.")
    add("--recording", nargs="+", metavar="R", help="Export only these recordings.")

    add = project_command(
        group,
        "rename",
        importing.rename_recording,
        "Rename a recording. The recording keeps its labels.",
    )
    add("old", metavar="OLD", help="The recording's current name.")
    add("new", metavar="NEW", help="The recording's new name.")

    add = project_command(
        group,
        "video",
        importing.recording_video,
        "Add, line up or remove a recording's video. With no file and no option, the command "
        "describes the video that the recording has.",
        "guides/video",
    )
    add("name", metavar="R", help="The recording's name.")
    add("file", nargs="?", metavar="FILE", help="The video to copy into the project.")
    add(
        "--offset",
        type=float,
        metavar="SECONDS",
        help="The time in the video at which the recording starts. Give a negative number if the "
        "video starts later than the recording.",
    )
    add("--remove", action="store_true", help="Delete the project's copy of the video.")

    add = project_command(
        group,
        "remove",
        importing.remove_recordings,
        "Take recordings and their labels out of use. `workbench recordings restore` puts them "
        "back.",
    )
    add("names", nargs="+", metavar="R", help="The recordings' names.")

    add = project_command(
        group,
        "purge",
        importing.purge_recordings,
        "Permanently delete recordings that you have removed.",
    )
    add("names", nargs="+", metavar="R", help="The names of the removed recordings.")

    add = project_command(
        group,
        "restore",
        importing.restore_recordings,
        "Put back recordings that were removed, or that an import replaced.",
        "guides/safekeeping",
    )
    add(
        "names",
        nargs="*",
        metavar="R",
        help="The recordings' names. With no name, the command lists the recordings that it can "
        "put back.",
    )


def _label_commands(top: Any) -> None:
    group = command_group(top, "labels", "Import or export labels.")
    add = project_command(
        group,
        "import",
        labels.import_labels,
        "Add labels from tables, from annotation tools or from subtitles. Each label is a span of "
        "time with one value of an attitude, such as `high` for `engagement`.",
        "guides/importing-labels",
    )
    add(
        "files",
        nargs="+",
        action=ExpandWildcards,
        metavar="FILE",
        help="The files that hold the labels.",
    )
    add(
        "--recording",
        metavar="R",
        help="The recording that was labelled. Rows that name no recording go to this recording, "
        "and rows for other recordings are left out.",
    )
    add(
        "--source",
        metavar="NAME",
        help="If the file covers several recordings, import the rows that have this name into the "
        "recording given by `--recording`.",
    )
    add(
        "--attitude",
        metavar="A",
        help="The attitude that was labelled, such as `engagement`, if the file does not say.",
    )
    add(
        "--actor",
        metavar="PERSON",
        help="The person who was labelled, if the recording has several people and the file does "
        "not say.",
    )
    add(
        "--annotator",
        metavar="NAME",
        help="The person who made the labels, if the file does not say. The default is you.",
    )
    add(
        "--tier",
        action="append",
        nargs="+",
        metavar=("TIER", "AS"),
        help="Import only this tier, which is one track of labels in the file. After the tier's "
        "name you can give an attitude, then the labelled person, then the annotator. For "
        "example, `--tier gaze engagement` imports the tier `gaze` as labels of engagement. "
        "Repeat the option to import several tiers.",
    )
    add(
        "--offset",
        type=float,
        default=0.0,
        metavar="SECONDS",
        help="Add this number of seconds to every time in the files.",
    )
    add("--time-unit", choices=TIME_UNITS, help="The unit of the times, if a table does not say.")
    add(
        "--gaps",
        choices=GAPS,
        default=GAPS[0],
        help="How to treat time that the files do not label. By default, it stays unlabelled. "
        "`low` labels the gaps between spans as `low`. `low-throughout` also labels the time "
        "before the first span and after the last span. For gestures, these two choices label "
        "that time as having no gesture.",
    )
    add(
        "--label-column",
        action="append",
        metavar="COLUMN",
        help="Read the labels from this column of a game's log.",
    )
    add(
        "--rate",
        type=float,
        metavar="HZ",
        help="The frame rate, for a file that counts frames instead of time.",
    )
    add(
        "--add-values",
        action="store_true",
        help="Let the files add new values to an existing attitude.",
    )
    add(
        "--as-subtitles",
        action="store_true",
        help="Show SRT or WebVTT files as subtitles in the replay, and add no labels.",
    )

    add = project_command(
        group, "export", labels.export_labels, "Write the current labels to a file."
    )
    add("out", metavar="OUT", help="The file to write: a `.csv`, a `.tsv`, or an `.eaf` for ELAN.")
    add("--recording", metavar="R", help="Export only this recording's labels.")


def _mapping_options(add: AddArgument) -> None:
    add(
        "--axes",
        **AXES_OPTION,
        help="The coordinate system that the file uses. A game's log needs this option. A table in "
        "the workbench's own format does not, and is read as `openxr` by default.",
    )
    add(
        "--mapping",
        metavar="TOML",
        help="A mapping file, which says how to read the log's columns. Options such as `--head` "
        "override the settings in this file.",
    )
    add(
        "--head",
        action="append",
        metavar="TRACKER",
        help="The log's name for the tracker on the head. If the log has several people, repeat "
        "the option for each head.",
    )
    for side in ("left", "right"):
        add(
            f"--{side}-hand",
            metavar="TRACKER",
            help=f"The tracker that is the {side} hand, or `none` to leave that hand out.",
        )
    add(
        "--split-by",
        action="append",
        metavar="COLUMN",
        help="A column that says which tracker or person each row belongs to. Give `none` if no "
        "column does.",
    )
    add(
        "--forward",
        type=str.lower,
        choices=FORWARD_AXES,
        help="Which of the head tracker's local axes points out of the face. Write a negative axis "
        "with an equals sign, as in `--forward=-z`.",
    )
    add(
        "--unit",
        choices=list(METRES),
        help="The log's unit of length, which is guessed by default.",
    )
    add(
        "--time",
        metavar="COLUMN",
        help="The column that holds the time, which is guessed by default.",
    )
    add(
        "--rotation-as",
        choices=THREE_COLUMN_ROTATIONS,
        help="How to read a rotation that the log stores as three numbers. By default, this is "
        "guessed.",
    )
    add(
        "--time-unit",
        choices=TIME_UNITS,
        help="The log's unit of time, which is guessed by default.",
    )
    add(
        "--rate",
        type=float,
        metavar="HZ",
        help="The frame rate, for a log that counts frames instead of time.",
    )
    add(
        "--placeholders",
        choices=["untracked", "keep"],
        help="Some games log a fixed pose while a tracker is lost. This option says whether to "
        "treat such poses as untracked or to keep them.",
    )
    add("--floor", type=float, metavar="HEIGHT", help="The floor's height, in the log's units.")
    add(
        "--character",
        **POSITION_OPTION,
        help="The position of the virtual character's head, in the log's axes and units.",
    )
    add(
        "--sensor-height",
        type=float,
        metavar="M",
        help=f"{HEIGHT_HELP} By default, the height is guessed.",
    )
    add("--sensor-tilt", type=float, metavar="DEGREES", help=TILT_HELP)
    add(
        "--label-column",
        action="append",
        metavar="COLUMN",
        help="Import this column as labels, such as `low` and `high` for engagement. If a "
        "recording already has labels of that attitude, the column is ignored for that "
        "recording.",
    )
    add(
        "--keep",
        action="append",
        metavar="COLUMN",
        help="Keep this column, such as a heart rate, as a signal that a model can use. `--keep "
        "gaze` keeps eye gaze, and `--keep all` keeps every column that would be left out. "
        "Repeat the option to keep several columns.",
    )
