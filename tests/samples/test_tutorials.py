"""The samples, held to the figures that the C++ programs print with OpenCV's own library."""

import re
import sys
from pathlib import Path

import cv2
import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from support.processes import OPENCV5, SAMPLES, needs_opencv5, python, run_sample

SHEET = Path("/usr/share/doc/opencv-doc/examples/data/digits.png")


def figures(output):
    """The numbers on each `title: ...` line."""
    pairs = (line.partition(": ")[::2] for line in output.splitlines())
    return {title: [float(n) for n in re.findall(r"-?\d+\.?\d*", rest)] for title, rest in pairs}


def rho(*values):
    return approx(list(values), rel=1e-4, abs=1e-4)


def pixels(*counts):
    return approx(list(counts), abs=10)


@pytest.fixture
def run(tmp_path):
    def run(name, *arguments):
        output = run_sample(name, "--output", tmp_path / "out", *arguments)
        picture = cv2.imread(str(tmp_path / "out" / f"{name}.png"))
        assert picture.std() > 10
        return output

    return run


PLANE_PROGRAMS = {
    "three_regions": {
        "class sizes": [100, 88, 312],
        "support vectors": [169],
        "per pair": [26, 106, 65],
        "rho": rho(-3.69430, 2.89646, 0.33857),
        "training errors": [46],
        "pixels": pixels(132972, 68012, 39016),
    },
    "three_regions --whole": {
        "class sizes": [236, 163, 101],
        "support vectors": [124],
        "per pair": [81, 34, 28],
        "rho": rho(-0.18723, -0.14018, -0.70367),
        "training errors": [48],
        "pixels": pixels(122367, 78448, 39185),
    },
    "introduction": {
        "support vectors": [3],
        "w": approx([-0.00813008, 0.00816326], abs=1e-8),
        "rho": rho(-2.991538),
        "pixels in class 1": pixels(10306),
    },
    "non_separable": {  # OpenCV runs into its cap just short of this, the optimum.
        "first sample": approx([96.6083984, 141.819946], rel=1e-7),
        "support vectors": [11],
        "w": approx([-0.06096797, 0.01333379], abs=1e-7),
        "rho": rho(-11.512682),
        "training errors": [4],
        "pixels in class 1": pixels(125549),
    },
}


@pytest.mark.parametrize("command", PLANE_PROGRAMS)
def test_programs_in_the_plane(run, command):
    found, expected = figures(run(*command.split())), PLANE_PROGRAMS[command]
    assert {title: found[title] for title in expected} == expected


def test_quickstart_needs_no_opencv_and_its_model_loads_in_cv2(tmp_path, monkeypatch):
    from sklearn.datasets import load_digits

    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "cv2", None)
        output = run_sample("quickstart")
    assert figures(output)["accuracy"][0] > 99
    assert "597 of 597 predictions are unchanged" in output
    assert (tmp_path / "output" / "quickstart.png").exists()
    images, labels = load_digits(return_X_y=True)
    predicted = cv2.ml.SVM_load("output/quickstart.xml").predict(np.float32(images))[1]
    assert np.mean(predicted.ravel() == labels) > 0.99


def test_licence_plates_on_its_own_images_and_on_given_folders(run, tmp_path):
    def verdicts(output):
        return re.findall(r"\.png: (.*)", output)

    assert verdicts(run("licence_plates")) == ["no plate", "plate"] * 10
    out = tmp_path / "out"
    storage = cv2.FileStorage(str(out / "plates_samples.xml"), cv2.FILE_STORAGE_READ)
    predicted = cv2.ml.SVM_load(out / "plates_model.xml").predict(storage.getNode("tag").mat())[1]
    assert predicted.ravel().tolist() == [0] * 60 + [1] * 60

    swapped = out / "plates_yes", out / "plates_no", out / "plates_test"
    assert verdicts(run("licence_plates", "--folders", *swapped)) == ["plate", "no plate"] * 10


def test_digits_from_scikit_learn(run, tmp_path):
    found = figures(run("digits", "--small"))
    assert found["digits"] == [1797]
    assert found["accuracy"][0] > 97
    assert (tmp_path / "out" / "digits_svm.dat").read_text().startswith("%YAML")


@pytest.mark.skipif(not SHEET.exists(), reason="Debian's opencv-doc is not installed")
def test_digits_from_opencvs_sheet(run):
    found = figures(run("digits", SHEET))
    assert found["digits"] == [5000]
    assert found["accuracy"][0] > 97


def test_regression(run):
    found = figures(run("regression"))
    assert found["EPS_SVR tube"] == [0.1]
    assert 100 <= found["NU_SVR support vectors"][0] <= 120  # nu is a lower bound on their share.
    for name in ("EPS_SVR", "NU_SVR"):
        assert found[f"{name} distance from the truth"][0] < 0.08 / 2  # Half of the noise.


def test_one_class(run):
    found = figures(run("one_class"))
    assert found["training points flagged"] == approx([5], abs=1)
    assert found["fresh points flagged"][0] < 10 < 80 < found["stray points flagged"][0]


def test_train_auto(run):
    found = figures(run("train_auto"))
    assert found["test error with the defaults"][0] > 50
    assert found["test error after the search"][0] < 2


def test_side_by_side(run):
    output = run("side_by_side")
    assert re.findall(r"The models (\w+)", output) == ["match", "differ", "match"]
    assert "cv2 stopped at its cap of 1000 steps" in output


def test_show_opens_a_window(run, monkeypatch):
    shown = []
    monkeypatch.setattr(plt, "show", lambda: shown.append(plt.get_figlabels()))
    run("introduction", "--show")
    assert shown == [["introduction.png"]]


@needs_opencv5
def test_the_samples_that_use_cv2_run_on_opencv_5(tmp_path):
    commands = ["three_regions", "introduction", "non_separable", "licence_plates"]
    commands += ["digits --small", "side_by_side"]
    code = f"""
import cv2, runpy, sys
assert not hasattr(cv2, "ml")
sys.path.insert(0, {str(SAMPLES)!r})
for command in {commands}:
    sys.argv = command.split()
    runpy.run_path(f"{{sys.path[0]}}/{{sys.argv[0]}}.py", run_name="__main__")
"""
    result = python("-c", code, cwd=tmp_path, path=OPENCV5)
    assert result.returncode == 0, result.stderr
    *plane, plates, digits, both, _ = result.stdout.split("picture: ")
    for name, found in zip(commands, map(figures, plane), strict=False):
        assert {title: found[title] for title in PLANE_PROGRAMS[name]} == PLANE_PROGRAMS[name]
    assert re.findall(r"\.png: (.*)", plates) == ["no plate", "plate"] * 10
    assert figures(digits)["accuracy"][0] > 97
    assert re.findall(r"The models (\w+)", both) == ["match", "differ", "match"]
