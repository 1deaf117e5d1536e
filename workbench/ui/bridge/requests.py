"""The kernel's side of `link.js`: the page asks, and a widget answers."""

from collections.abc import Callable, Mapping
from typing import Any

from ipywidgets import Widget

from workbench.ui.bridge.background import explained


def answer_requests(
    widget: Widget,
    actions: Mapping[str, Callable[..., Any]],
    before: Callable[[], None] = lambda: None,
) -> None:
    """The reply is sent last, so whatever an action changes reaches the page before it does.

    An action gives something that JSON can hold, or bytes. Bytes from the page come as `data`.
    `before` is called ahead of each action.
    """
    known = {"ping": lambda: None, **actions}

    def answer(_: object, request: dict[str, Any], buffers: list[memoryview]) -> None:
        reply: dict[str, Any] = {"id": request.get("id")}
        try:
            before()
            details = request.get("with", {}) | ({"data": bytes(buffers[0])} if buffers else {})
            reply["result"] = known[request["action"]](**details)
        except Exception as error:
            reply["error"] = explained(error)
        binary = isinstance(reply.get("result"), bytes)
        widget.send(reply, [reply.pop("result")] if binary else None)

    widget.on_msg(answer)
