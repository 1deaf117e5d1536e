"""Makes the requests that a page would, with no browser."""

import time


class Refused(Exception):
    """The message that the page would show."""


def ask(widget, action, data=None, /, **details):
    replies = []
    widget.send = lambda reply, buffers: replies.append((reply, buffers))
    widget._handle_custom_msg({"id": 1, "action": action, "with": details}, [data] if data else [])
    [(reply, buffers)] = replies
    if "error" in reply:
        raise Refused(reply["error"])
    return buffers[0] if buffers else reply["result"]


def drop(widget, name, data):
    ask(widget, "begin", sizes=[len(data)])
    ask(widget, "slice", data, path=name, offset=0)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
