"""Stands in for `workbench open`, as a user's own Voila or Jupyter server under a base URL.

Given a notebook it is plain Voila. Otherwise it is a Jupyter server whose token is `TOKEN`.
"""

import os
import sys
from pathlib import Path

import workbench_jupyter

BASE_URL, TOKEN = "/user/ann/", "a-token"

if __name__ == "__main__":
    _, _, *arguments = sys.argv
    # The wheel installs this folder as etc/jupyter.
    os.environ["JUPYTER_CONFIG_PATH"] = str(Path(workbench_jupyter.__file__).with_name("etc"))
    print(f"Open http://127.0.0.1:{arguments[-1]}{BASE_URL}", flush=True)
    if arguments[0].endswith(".ipynb"):
        from voila.app import Voila

        Voila.launch_instance([*arguments, "--Voila.ip=127.0.0.1", f"--base_url={BASE_URL}"])
    else:
        from jupyter_server.serverapp import ServerApp

        options = ["--ip=127.0.0.1", "--allow-root", f"--IdentityProvider.token={TOKEN}"]
        ServerApp.launch_instance([*arguments, *options, f"--ServerApp.base_url={BASE_URL}"])
