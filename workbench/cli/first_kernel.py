"""Starts the process of the dashboard's first kernel early, so that it loads while Voila does.

Voila's own preheating would begin later, open the project before anyone is there, and always keep
a spare kernel.
"""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.kernelspec import NoSuchKernel, get_kernel_spec
from jupyter_client.launcher import launch_kernel
from jupyter_client.provisioning import LocalProvisioner

_USUAL_COMMAND = [sys.executable, "-m", "ipykernel_launcher"]
# The process ends if the server does, since its standard input then closes. It imports ipywidgets
# before there is a kernel to register with, so that is loaded again as an extension.
_LOAD_THEN_WAIT = """
import gc, json, os, sys
gc.disable()
from ipykernel import kernelapp
import workbench.ui.dashboard
gc.freeze()
gc.enable()
if request := sys.stdin.read():
    arguments, environment = json.loads(request)
    os.environ.update(environment)
    kernelapp.launch_new_instance([*arguments, "--ext", "ipywidgets"])
"""


class FirstKernel:
    """A process that imports the dashboard's code, and then waits to become a kernel in `folder`.

    None is started if Jupyter's `python3` kernel is not this Python's usual one.
    """

    def __init__(self, folder: Path) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        with suppress(NoSuchKernel, OSError):
            program, *options = get_kernel_spec("python3").argv[:3]
            if program in ("python", sys.executable) and options == _USUAL_COMMAND[1:]:
                command = [sys.executable, "-c", _LOAD_THEN_WAIT]
                self._process = launch_kernel(command, stdin=subprocess.PIPE, cwd=str(folder))

    def offer_to(self, kernels: Any) -> None:
        """Make Voila's kernel manager use the process for the first kernel that it starts."""
        make_manager = kernels.kernel_manager_factory

        def with_process(*arguments: Any, **options: Any) -> Any:
            manager = make_manager(*arguments, **options)
            if process := self._process:
                self._process = None
                manager.provisioner = _Provisioner(kernel_spec=manager.kernel_spec, parent=manager)
                manager.provisioner.waiting = process
            return manager

        kernels.kernel_manager_factory = with_process


class _Provisioner(LocalProvisioner):
    """Turns the `waiting` process into the kernel. If that has ended, it launches one as usual."""

    waiting: subprocess.Popen[bytes] | None = None

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        process, self.waiting = self.waiting, None
        if process and process.stdin and process.poll() is None:
            with suppress(OSError):
                with process.stdin as pipe:
                    pipe.write(json.dumps([cmd[len(_USUAL_COMMAND) :], kwargs["env"]]).encode())
                self.process, self.pid, self.cwd = process, process.pid, kwargs.get("cwd")
                self.pgid = os.getpgid(process.pid) if hasattr(os, "getpgid") else None
                return self.connection_info
        return await super().launch_kernel(cmd, **kwargs)
