"""Makes the requests that a page would, with no browser."""

import time

from tests.ui.contract import mismatches, request_types


class Refused(Exception):
    """The message that the page would show."""


def ask(widget, action, data=None, /, **details):
    """Return a request's result, after checking it against the type that the browser expects."""
    replies = []
    widget.send = lambda reply, buffers: replies.append((reply, buffers))
    widget._handle_custom_msg({"id": 1, "action": action, "with": details}, [data] if data else [])
    [(reply, buffers)] = replies
    if "error" in reply:
        raise Refused(reply["error"])
    result = buffers[0] if buffers else reply["result"]
    assert not mismatches(result, request_types(type(widget), action)[1], action)
    return result


def drop(widget, name, data):
    ask(widget, "begin", sizes=[len(data)])
    ask(widget, "slice", data, path=name, offset=0)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


def press_train(session):
    """Train as the button does, and return the new model."""
    session.train()
    assert session.wait(60) and "problem" not in session._train_state.training
    return session.project.models.latest(session.attitude)
