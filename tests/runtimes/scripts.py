"""The scripts that test every runtime alike. A small driver in each language plays them.

A script has a command on each line, with tabs between its words. These choose the subject:

    detector FILE                  Detector.FromJson
    recorder FILE AXES [KEY TEXT]… a Recorder that writes to FILE
    link AXES PARTICIPANT [FILE]   a LiveLink, with or without a detector of its own
    policy FILE                    Policy.FromJson

These call its method of much the same name. "nan" is a number:

    part KEY 7-NUMBERS, channel KEY NUMBER, text KEY TEXT, event ACTOR NAME, advance TIME,
    recentre ACTOR, forget ACTOR, reset, forget-after SECONDS, flush, receive HEX,
    situation NAME CHOICE, random NUMBER (what the policy's random numbers are from now on),
    echo (from now on, a listener sets a game event named like each trigger that fires)

The driver writes a line for each event, and for each packet that a link sends:

    reading ACTOR TIME PROBABILITY VALUE AVERAGE, value ACTOR TIME VALUE, level ACTOR TIME LEVEL,
    gesture ACTOR TIME NAME PROBABILITY, score ACTOR TIME NAME POINTS, trigger ACTOR TIME NAME,
    release ACTOR TIME NAME, gaze TARGET TIME REASON 5-ANGLES, behaviour NAME CHOICE CLIP, sent HEX

These commands write a line that begins with their own name:

    ask ACTOR NAME     the probability, the value, the score NAME, and 1 if the trigger NAME is on
    self-test FILE     1 if it passed, and its message
    size FILE          the file's size in bytes at this point

A command that fails writes "error MESSAGE", and the script goes on.
"""

import math
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from workbench.games.self_test import engine_series


@dataclass
class Engine:
    command: list[str]
    folder: Path

    def play(self, script):
        """Play a list of commands, and return the words after each kind of line, by kind."""
        given, written = self.folder / "script.txt", self.folder / "lines.txt"
        given.write_bytes(script_bytes(script))
        written.unlink(missing_ok=True)
        command = [*self.command, str(given), str(written)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, cwd=self.folder)
        printed = done.stdout + done.stderr
        assert done.returncode == 0 and "SCRIPT ERROR" not in printed, printed[:3000]
        lines = defaultdict(list)
        for line in written.read_text("utf-8").splitlines():
            kind, *words = line.split("\t")
            lines[kind].append(tuple(map(_number_or_text, words)) if kind != "sent" else words[0])
        return lines


def script_bytes(script):
    return "".join("\t".join(map(str, command)) + "\n" for command in script).encode()


def _number_or_text(word):
    try:
        return float(word)
    except ValueError:
        return word


def moments_of(recording, axes, start=0.0):
    """Return each row's time, and the numbers of what is tracked then, as a game has them."""
    series = {key: rows.tolist() for key, rows in engine_series(recording, axes).items()}
    return [
        (start + time, {key: x[row] for key, x in series.items() if not math.isnan(x[row][0])})
        for row, time in enumerate(recording.time.tolist())
    ]


def commands_of(moments):
    """Return the commands that give these moments to a subject."""
    script = []
    for time, given in moments:
        script += [("part" if len(x) > 1 else "channel", key, *x) for key, x in given.items()]
        script.append(("advance", time))
    return script
