"""Binder's recipe, followed without Docker: its base packages, then the files in binder/."""

import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import LAPTOP, PATIENCE, OpenNotebook, serving

ROOT = Path(__file__).parents[2]
# From repo2docker 2026.4.0, buildpacks/conda/environment.py-3.12-linux-64.lock.
PINS = """
    charset-normalizer==3.4.4 ipykernel==7.0.1 ipython==9.6.0 ipywidgets==8.1.7 Jinja2==3.1.6
    jupyter-events==0.12.0 jupyter-lsp==2.3.0 jupyter_client==8.6.3 jupyter_core==5.8.1
    jupyter_server==2.17.0 jupyterlab==4.4.9 jupyterlab_server==2.27.3 jupyterlab_widgets==3.0.15
    MarkupSafe==3.0.3 nbclient==0.10.2 nbconvert==7.16.6 nbformat==5.10.4 notebook==7.4.7
    notebook_shim==0.2.4 Pygments==2.19.2 pyzmq==27.1.0 tornado==6.5.2 traitlets==5.14.3
"""
LAUNCHES = {
    "the image's command": ["notebook"],
    "repo2docker's command": ["notebook", "--ServerApp.default_url=/lab"],
    "JupyterLab": ["lab"],
}


def run(*command, **options):
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=5 * PATIENCE, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr


def succeeds(*command):
    if not shutil.which(command[0]):
        return False
    return subprocess.run(command, capture_output=True, timeout=5 * PATIENCE).returncode == 0


def runtime_python(folder):
    """The Python that runtime.txt names, if it can be had."""
    runtime = (ROOT / "binder" / "runtime.txt").read_text(encoding="utf-8")
    version = runtime.strip().removeprefix("python-")
    # A version manager's shim can be on the PATH and yet not run.
    if succeeds(f"python{version}", "-c", "import ensurepip"):
        return f"python{version}"
    create = ["micromamba", "create", "--yes", "--root-prefix", folder, "--prefix", folder / "env"]
    if succeeds(*create, "--override-channels", "--channel", "conda-forge", f"python={version}"):
        return folder / "env" / "bin" / f"python{version}"
    warnings.warn(f"No Python {version}: trying Binder's files on {sys.version}", stacklevel=1)
    return sys.executable


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """The home folder, which on Binder is the repository, and the environment's variables."""
    folder = tmp_path_factory.mktemp("binder")
    home, programs = folder / "home", folder / "venv" / "bin"
    for name in "binder", "kernel", "lessons", "widgets":
        shutil.copytree(ROOT / name, home / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "LICENSE", "README.md", "pyproject.toml":
        shutil.copy(ROOT / name, home)

    python = runtime_python(folder / "conda")
    print(f"Binder's files are tried on {python}")
    run(python, "-m", "venv", programs.parent)
    # Asked for together, so that pip fails if glasscc would replace any of Binder's packages.
    wanted = [*PINS.split(), "-r", "binder/requirements.txt"]
    run(programs / "pip", "install", "--no-compile", *wanted, cwd=home)

    path = os.pathsep.join([str(programs), os.defpath])
    environment = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8"}
    run("bash", "binder/postBuild", cwd=home, env=environment)
    yield home, environment
    shutil.rmtree(folder)


@pytest.fixture
def page(browser):
    with browser.new_page(viewport=LAPTOP) as opened:
        opened.set_default_timeout(PATIENCE * 1000)
        yield opened


def test_a_lesson_runs_on_binders_packages(image):
    home, environment = image
    [lesson] = home.glob("lessons/03-*.ipynb")
    run("jupyter", "execute", "--output=ran", lesson, cwd=home, env=environment)
    assert "gc-player" in lesson.with_stem("ran").read_text(encoding="utf-8")


@pytest.mark.parametrize("launch", LAUNCHES)
def test_a_bare_link_opens_the_index_with_the_kernel_ready(image, page, launch, tmp_path):
    home, environment = image
    # A visit changes the workspace, so each starts from what postBuild left.
    shutil.copytree(home / ".jupyter", tmp_path / ".jupyter")
    command = ["jupyter", *LAUNCHES[launch], f"--ServerApp.root_dir={home}"]
    with serving(command, environment | {"HOME": str(tmp_path)}, tmp_path) as (url, token):
        page.goto(f"{url}?token={token}")
        OpenNotebook(page).wait_until_ready()
        session = "jupyterapp.shell.currentWidget.sessionContext.session"
        assert page.evaluate(f"{session}.path") == "lessons/00-index.ipynb"
        info = page.evaluate(f"{session}.kernel.info")
        assert info["implementation"] == "glasscc"
        files = page.locator(".jp-DirListing-content")
        expect(files).to_contain_text("01-tour.ipynb", timeout=PATIENCE * 1000)
