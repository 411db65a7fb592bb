"""Starts `balance lab` on a loopback port and drives it in a browser."""

import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

KERNEL_READY = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel?.connectionStatus === "connected" && kernel.status === "idle";
}"""


class Lab:
    def __init__(self, address, token):
        self.address, self.token = address, token

    def run_all(self, browser, notebook, height=1000):
        """A page with the notebook open and every cell run."""
        page = browser.new_page(viewport={"width": 1400, "height": height})
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(self.address), lambda route: route.abort())
        space = secrets.token_hex(4)
        page.goto(f"{self.address}/lab/workspaces/{space}/tree/{notebook}?token={self.token}")
        page.wait_for_function(KERNEL_READY)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        return page


@contextmanager
def running_lab(folder, private, *options, environment=os.environ):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    lab = Lab(f"http://127.0.0.1:{port}", secrets.token_hex(16))
    homes = ("JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTERLAB_SETTINGS", "JUPYTERLAB_WORKSPACES")
    own = {f"{home}_DIR": str(private / home) for home in homes} | {"JUPYTER_TOKEN": lab.token}
    command = [
        *(sys.executable, "-m", "balance", "lab", *options),
        *("--no-browser", "--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    log = private / "lab.log"
    with log.open("w") as out:
        server = subprocess.Popen(
            command, cwd=folder, env={**environment, **own}, stdout=out, stderr=out
        )
    try:
        _wait_for(lab, server, log)
        yield lab
    finally:
        server.terminate()
        server.wait(60)


def _wait_for(lab, server, log):
    for _ in range(480):
        assert server.poll() is None, log.read_text()
        try:
            return build_opener(ProxyHandler({})).open(f"{lab.address}/api", timeout=5).close()
        except (URLError, TimeoutError):
            time.sleep(0.25)
    raise AssertionError(f"JupyterLab did not start:\n{log.read_text()}")
