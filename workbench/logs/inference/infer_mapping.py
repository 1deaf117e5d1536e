"""Fills in whatever a mapping leaves out, step by step, from the log's names and values."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.errors import InputError, listing
from workbench.logs.columns import clocks
from workbench.logs.columns.rotations import guess_kind, guess_order
from workbench.logs.columns.vectors import LogVector
from workbench.logs.findings import Findings, Question
from workbench.logs.inference import space
from workbench.logs.inference.channels import guess_events, infer_channels
from workbench.logs.inference.parts import infer_parts
from workbench.logs.inference.signals import with_kept_signals
from workbench.logs.log import Log, NotALog
from workbench.logs.mapping import METRES, LogMapping, PartMapping
from workbench.motion.axes import AXES, Axes, axes_named
from workbench.motion.recording import CHARACTER


def infer_mapping(
    log: Log, vectors: list[LogVector], mapping: LogMapping, findings: Findings
) -> Iterator[LogMapping]:
    """Yield `mapping` after each step of inference. The last one is complete.

    If a step raises a `Question`, the caller can still show what was inferred before it.
    """
    axes, stated = AXES[mapping.axes or "openxr"], mapping
    parts = _present_parts(log, infer_parts(log, vectors, mapping, findings), findings)
    parts = _with_rotation_kinds(log, parts, mapping.rotation_as, findings)
    # The parts now say what the trackers' names chose.
    yield (mapping := replace(mapping, parts=parts, head=None, left_hand=None, right_hand=None))

    head = main_head(log, mapping)
    table = log.streams[log.find(parts[head].column)[0]]
    yield (mapping := clocks.infer_clock(table, mapping, findings))

    if mapping.unit is None:
        unit = next(name for name, metres in METRES.items() if metres == axes.metres_per_unit)
        if not log.plain and parts[head].position:
            seconds = clocks.row_seconds(table, mapping)
            unit, evidence = space.guess_unit(log, parts, head, axes, seconds)
            findings.guessed("unit", f"Lengths are in {unit}", evidence)
        mapping = replace(mapping, unit=unit)
    if log.defaults.parts is None:
        parts = space.infer_parents(log, parts, stated.parts or (), mapping_axes(mapping), findings)
        mapping = replace(mapping, parts=parts)
    if axes.is_sensor and mapping.sensor_height is None:
        height = space.guess_sensor_height(log, mapping, mapping_axes(mapping), findings)
        mapping = replace(mapping, sensor_height=height)
    if mapping.euler_order is None and not log.plain:
        mapping = replace(mapping, euler_order=guess_order(log, findings))
    mapping = replace(mapping, channels=infer_channels(log, parts, vectors, stated, findings))
    if mapping.events is None:
        mapping = replace(mapping, events=guess_events(log, len(table), findings))
    mapping = with_kept_signals(log, vectors, mapping, findings)
    yield replace(mapping, placeholders=mapping.placeholders or "untracked")


def mapping_axes(mapping: LogMapping) -> Axes:
    """Return the conversion for a mapping's axes, unit, floor, Euler order and sensor."""
    axes = axes_named(
        mapping.axes or "openxr", mapping.sensor_height or 0, mapping.sensor_tilt or 0
    )
    if mapping.euler_order:
        axes = replace(axes, euler_order=mapping.euler_order.upper())
    return replace(
        axes, metres_per_unit=mapping.metres, lift=axes.lift - (mapping.floor or 0) * mapping.metres
    )


def main_head(log: Log, mapping: LogMapping) -> str:
    """Return the part whose clock the recording uses: the head, or else eye, with most rows."""
    parts = mapping.parts or {}
    not_character = [key for key in parts if not key.startswith(f"{CHARACTER}.")]
    if heads := [key for key in not_character if key.endswith((".head", "_eye"))]:
        return max(
            heads, key=lambda key: (key.endswith("head"), len(log.numbers(parts[key].column)))
        )
    columns = f"(it has {listing(log.keys, 12)})"
    if not parts and not any(len(table.columns) > 3 for table in log.streams.values()):
        raise NotALog(f"{log.path.name} has no poses in it {columns}.")
    raise Question(
        "parts",
        f"Nothing in {log.path.name} reads as a person's head position {columns}. "
        "Choose its columns on the Import page, or name them in a --mapping.",
    )


def _present_parts(
    log: Log, parts: dict[str, PartMapping], findings: Findings
) -> dict[str, PartMapping]:
    """Return the parts whose columns the log has, and check what each is relative to.

    One mapping serves a whole study, in which a session may lack a tracker.
    """
    absent = [
        key for key, part in parts.items() if not any(map(log.has, part.position or part.rotation))
    ]
    if missing := [key for key in absent if not key.endswith(".head")]:
        findings.warn(f"The columns for {listing(missing)} are missing, so it is left untracked.")
    present = {key: part for key, part in parts.items() if key not in missing}
    for key, part in present.items():
        parent = present.get(part.relative_to or key)
        chain = parent and part.relative_to and present.get(parent.relative_to or "")
        if parent is None or part.relative_to == key or (chain and chain.relative_to):
            raise InputError(
                f"{key} is relative to {part.relative_to}, which must be another of the parts "
                f"({listing(present)}). A chain of relative parts can have at most two steps, "
                "such as hand to head to root."
            )
    return present


def _with_rotation_kinds(
    log: Log, parts: dict[str, PartMapping], stated: str | None, findings: Findings
) -> dict[str, PartMapping]:
    """Return the parts with `rotation_as` filled in. `stated` is the user's for three columns."""
    rotations = [part.rotation for part in parts.values() if any(part.rotation)]
    threes: list[tuple[str, ...]] = [columns for columns in rotations if len(columns) == 3]

    def kind(part: PartMapping) -> str | None:
        if part.rotation_as or not any(part.rotation):
            return part.rotation_as
        if stated and len(part.rotation) == 3:
            return stated
        return guess_kind(log, part.rotation, threes, findings)

    return {key: replace(part, rotation_as=kind(part)) for key, part in parts.items()}
