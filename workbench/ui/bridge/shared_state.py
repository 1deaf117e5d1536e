"""Widgets that hold a page's state and answer its requests: the kernel's side of `link.js`.

A request's arguments and result are those of its handler's signature. After changing a handler, a
synced trait or one of their types, run `python -m tests.ui.contract` to declare it to the browser.
"""

from collections.abc import Callable
from functools import partial
from inspect import isfunction
from typing import Any, TypeVar

from ipywidgets import DOMWidget

from workbench.project.project import Project
from workbench.ui.bridge.background import BackgroundTask, TaskStatus, error_message
from workbench.ui.bridge.traits import Synced, to_plain

Handler = TypeVar("Handler", bound=Callable[..., Any])


def request(name: str) -> Callable[[Handler], Handler]:
    """Return a decorator that makes a method of a `SharedState` answer the request `name`.

    The method returns bytes, or something that `to_plain` can turn into JSON. Bytes that the page
    sends arrive in the argument `data`.
    """

    def mark(handler: Handler) -> Handler:
        vars(handler)["request_name"] = name
        return handler

    return mark


def handler_names(state_class: type) -> dict[str, str]:
    """Return the name of the method that answers each request, inherited ones included."""
    return {
        member.request_name: name
        for base in reversed(state_class.__mro__)
        for name, member in vars(base).items()
        if isfunction(member) and hasattr(member, "request_name")
    }


class SharedState(DOMWidget):
    """A widget that holds state for views, and answers their requests. It displays nothing.

    It is not an `AnyWidget`, which drops every message for good if its model takes over two
    seconds to start, as it does on a slow machine. So a `View` must never rely on messages or on
    changes to its own traits.
    """

    # `close` calls these, the last one first.
    _cleanups: tuple[Callable[[], object], ...] = ()

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._reply)
        self._cleanups += (self.layout.close,)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: pass it to a Replay, a Timeline or a TrainPanel>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return None

    def close(self) -> None:
        """Stop any background work, free resources, and disconnect from the browser."""
        cleanups, self._cleanups = self._cleanups, ()
        for cleanup in reversed(cleanups):
            cleanup()
        super().close()

    def _background_task(self, status: Synced[TaskStatus]) -> BackgroundTask:
        """Return a task that shows its progress in the trait `status`, and stops on `close`."""
        task = BackgroundTask(partial(status.set, self))
        self._cleanups += (task.cancel,)
        return task

    def _before_request(self, name: str) -> None:
        """Prepare to answer the request `name`. A subclass may raise an error to refuse it."""

    @request("ping")
    def _ping(self) -> None:
        """Answer with nothing, which shows the page that the kernel is still there."""

    def _reply(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """Call a request's handler, and send its result or error message to the page.

        The reply is sent last, so any traits that the handler changes reach the page before it.
        A request without an id gets none.
        """
        reply: dict[str, Any] = {"id": message.get("id")}
        try:
            self._before_request(message["action"])
            handler = getattr(self, handler_names(type(self))[message["action"]])
            details = message.get("with", {}) | ({"data": bytes(buffers[0])} if buffers else {})
            reply["result"] = to_plain(handler(**details))
        except Exception as error:
            reply["error"] = error_message(error)
        if reply["id"] is None:
            return
        is_binary = isinstance(reply.get("result"), bytes)
        self.send(reply, [reply.pop("result")] if is_binary else None)


class ProjectState(SharedState):
    """Shared state that works on one project."""

    def __init__(self, project: Project, **traits: Any) -> None:
        super().__init__(**traits)
        self._project = project
