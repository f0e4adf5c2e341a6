"""A real JupyterLab in a real browser, for tests and for looking at pictures.

    python tests/support/browser.py NOTEBOOK OUTDIR [--dark] [--untrusted]

runs a copy of the notebook and saves a screenshot of each cell's output.
"""

import argparse
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

LAPTOP = {"width": 1366, "height": 768}
PATIENCE = 120  # seconds
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
QUIET_SERVER = [
    *["--no-browser", "--allow-root", "--ip=127.0.0.1"],
    "--LabApp.expose_app_in_browser=True",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
# Every cell is to be in the page, in view or not, and nothing is to ask about news or updates.
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


class NoBrowser(Exception):
    pass


@contextmanager
def chromium():
    """The machine's Chromium or Chrome, or else the one that Playwright has installed."""
    with sync_playwright() as playwright:
        names = ["chromium", "chromium-browser", "google-chrome"]
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            raise NoBrowser("Chromium is not installed: try `playwright install chromium`")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def serving(command, environment, home):
    """Run a Jupyter server on 127.0.0.1, with its log in `home`. Gives its URL and its token."""
    token = secrets.token_hex(16)
    private = {"JUPYTER_TOKEN": token, "JUPYTER_RUNTIME_DIR": str(home / "runtime")}
    command = [*command, *QUIET_SERVER, f"--port={_free_port()}"]
    with (home / "server.log").open("wb") as log:
        server = subprocess.Popen(
            command, env=environment | private, cwd=home, stdout=log, stderr=log
        )
    try:
        yield _url_of(server, home), token
    finally:
        server.terminate()
        server.wait(PATIENCE)


@contextmanager
def jupyter_lab(browser, app="jupyterlab"):
    """A server that reads and writes only a temporary folder. `app` can also be "notebook"."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        (home / "notebooks").mkdir()
        command = [sys.executable, "-m", app, f"--ServerApp.root_dir={home / 'notebooks'}"]
        with serving(command, _private_environment(home), home) as (url, token):
            yield Lab(browser, url, token, home / "notebooks", app)


@dataclass
class Lab:
    browser: object
    url: str
    token: str
    root: Path
    app: str = "jupyterlab"

    @contextmanager
    def open(self, notebook, *, dark=False, scale=1):
        """Open a copy of a notebook (a path, or an nbformat node). Its outputs are untrusted."""
        if isinstance(notebook, str | Path):
            name, notebook = Path(notebook).name, nbformat.read(notebook, as_version=4)
        else:
            name = "notebook.ipynb"
        folder = Path(tempfile.mkdtemp(prefix="n", dir=self.root))
        nbformat.write(notebook, folder / name)
        page = self.browser.new_page(viewport=LAPTOP, device_scale_factor=scale)
        page.set_default_timeout(PATIENCE * 1000)
        try:
            view = "notebooks" if self.app == "notebook" else f"lab/workspaces/{folder.name}/tree"
            page.goto(f"{self.url}{view}/{folder.name}/{name}?token={self.token}")
            opened = OpenNotebook(page)
            opened.wait_until_ready()
            opened.set_theme(dark=dark)
            yield opened
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        finally:
            page.close()


@dataclass
class OpenNotebook:
    page: object

    def wait_until_ready(self):
        self.page.wait_for_function(
            """window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
                ?.connectionStatus === "connected" """
        )
        self.page.evaluate("jupyterapp.restored.then(() => {})")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name, **arguments):
        """Carry out one of JupyterLab's commands, and wait for it to finish."""
        script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def set_theme(self, *, dark):
        theme = "JupyterLab Dark" if dark else "JupyterLab Light"
        if self.page.locator("body").get_attribute("data-jp-theme-name") != theme:
            self.command("apputils:change-theme", theme=theme)
            self.page.locator(f'body[data-jp-theme-name="{theme}"]').wait_for(state="attached")
            self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    @property
    def outputs(self):
        """A locator of the output areas, one for each code cell."""
        return self.page.locator(".jp-Notebook .jp-CodeCell .jp-Cell-outputArea")

    def screenshot(self, element, path):
        """Save one element, in a window made tall enough to show all of it."""
        height = max(LAPTOP["height"], round(element.bounding_box()["height"]) + 300)
        self.page.set_viewport_size(LAPTOP | {"height": height})
        element.evaluate("element => element.scrollIntoView({block: 'center'})")
        element.screenshot(path=path)
        self.page.set_viewport_size(LAPTOP)


def notebook_of(*cells):
    """A notebook of these code cells, for our kernel."""
    kernel = {"name": "glasscc", "display_name": "glasscc", "language": "c"}
    code = [nbformat.v4.new_code_cell(cell) for cell in cells]
    return nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": kernel})


def _private_environment(home):
    for plugin, settings in SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings), encoding="utf-8")
    return os.environ | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "IPYTHONDIR": str(home / "ipython"),
    }


def _free_port():
    """Older servers take `--port=0`, but then do not say which port they were given."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _url_of(server, home):
    """The server moves on if its port is taken. Its file and its log come in either order."""
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in (home / "runtime").glob("jpserver-*.json"):
            with suppress(json.JSONDecodeError):  # it is only partly written
                url = json.loads(file.read_text(encoding="utf-8"))["url"]
                if "is running at" in (home / "server.log").read_text(encoding="utf-8"):
                    return url
        time.sleep(0.1)
    log = (home / "server.log").read_text(encoding="utf-8")
    raise RuntimeError(f"JupyterLab did not start:\n{log}")


def main():
    parser = argparse.ArgumentParser(description="Save a screenshot of each cell's output.")
    parser.add_argument("notebook", type=Path)
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    parser.add_argument("--untrusted", action="store_true", help="as if another person had run it")
    options = parser.parse_args()
    options.outdir.mkdir(parents=True, exist_ok=True)
    notebook = nbformat.read(options.notebook, as_version=4)
    if options.untrusted:
        import nbclient

        nbclient.execute(notebook, allow_errors=True)
    with (
        chromium() as browser,
        jupyter_lab(browser) as lab,
        lab.open(notebook, dark=options.dark) as opened,
    ):
        if not options.untrusted:
            opened.run_all()
        suffix = "-dark" * options.dark + "-untrusted" * options.untrusted
        for number, output in enumerate(opened.outputs.all(), 1):
            if output.locator(".jp-OutputArea-child").count():
                path = options.outdir / f"{options.notebook.stem}-{number:02}{suffix}.png"
                opened.screenshot(output, path)
                print(path)


if __name__ == "__main__":
    main()
