"""Running Python: in a new process, on either OpenCV, or a sample in this one."""

import contextlib
import io
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples"

# A folder made with `pip install --no-deps --target FOLDER "opencv-python-headless==5.*"`.
OPENCV5 = os.environ.get("CVSVM_OPENCV5_PATH")
needs_opencv5 = pytest.mark.skipif(
    not OPENCV5, reason="CVSVM_OPENCV5_PATH does not name a folder with OpenCV 5"
)


def python(*arguments, cwd, path=None):
    """Run Python, with the folder `path` ahead of the installed packages."""
    folders = filter(None, [path and os.path.abspath(path), os.environ.get("PYTHONPATH")])
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(folders), "MPLBACKEND": "agg"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


@contextlib.contextmanager
def no_windows():
    """Keep matplotlib off the screen, and close its figures afterwards."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    try:
        yield
    finally:
        plt.close("all")


def run_sample(name, *arguments):
    """Run samples/<name>.py here, which saves importing everything again. Returns its output."""
    script = str(SAMPLES / f"{name}.py")
    with (
        pytest.MonkeyPatch.context() as patch,
        no_windows(),
        contextlib.redirect_stdout(io.StringIO()) as output,
    ):
        patch.setattr(sys, "argv", [script, *map(str, arguments)])
        patch.syspath_prepend(SAMPLES)
        runpy.run_path(script, run_name="__main__")
    return output.getvalue()
