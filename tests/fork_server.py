"""Starts Python programs with the slow libraries imported already.

Each browser test needs a server and a kernel of its own, and importing their libraries would take
longer than most of the tests. So one process imports them once, and forks for each program:

    python fork_server.py serve SOCKET
    python fork_server.py run SOCKET -m MODULE ARGUMENT...

The second command stands in for `python -m MODULE`. The forked program gets its environment,
folder and output streams, and each of the two processes ends when the other does. Its exit status
is lost. Tests of starting up use a real Python, since this one hides what a program imports.
"""

import json
import os
import signal
import socket
import sys

PRELOADED = [
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "workbench.cli.serving",
    "workbench.detectors.paper.learning",
    "workbench.ui.dashboard",
    "jupyterlab.labapp",
    "voila.app",
    "av",
    "onnx",
    "onnxruntime",
    "plotly.graph_objects",
    "scipy.signal",
    "scipy.stats",
    "sklearn.ensemble",
    "sklearn.linear_model",
    "statsmodels.api",
    "torch._dynamo",
]
_LARGEST_REQUEST = 1 << 17


def run(address, arguments):
    connection = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    connection.connect(address)
    request = json.dumps([arguments, os.getcwd(), dict(os.environ)])  # noqa: PTH109
    socket.send_fds(connection, [request.encode()], [0, 1, 2])
    program = int(connection.recv(16))
    print(f"Forked process {program}.", file=sys.stderr, flush=True)
    signal.signal(signal.SIGINT, lambda number, _: os.kill(program, number))
    connection.recv(1)


def serve(address):
    """Fork for each connection, until standard input closes. Only the forked processes return."""
    import gc
    import importlib
    import select

    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(address)
    listener.listen()
    print("Listening.", flush=True)
    gc.disable()
    os.environ.update(OPENBLAS_NUM_THREADS="1", PYDEVD_DISABLE_FILE_VALIDATION="1")
    sys.modules["rfc3987_syntax"] = None  # As in workbench.cli.serving.
    for module in PRELOADED:
        importlib.import_module(module)
    # This module fixes JupyterLab's folder of workspaces when it is imported, and each program
    # needs its own folder. Only the module's libraries are kept.
    del sys.modules["jupyterlab.labapp"]
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            listener.close()
            return connection
        connection.close()
    os._exit(0)


def become_program(connection):
    import runpy
    import threading

    def end_with_the_client():
        connection.recv(1)
        os.kill(os.getpid(), signal.SIGKILL)

    request, streams, _, _ = socket.recv_fds(connection, _LARGEST_REQUEST, 3)
    (_, module, *sys.argv[1:]), folder, environment = json.loads(request)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[0] = folder
    connection.send(str(os.getpid()).encode())
    threading.Thread(target=end_with_the_client, daemon=True).start()
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    role, address, *arguments = sys.argv[1:]
    if role == "serve":
        become_program(serve(address))
    else:
        run(address, arguments)
