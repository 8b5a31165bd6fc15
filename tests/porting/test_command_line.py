"""cvsvm info, convert, compare and run."""

from pathlib import Path

import cv2
import numpy as np
import pytest

import cvsvm
from cvsvm.cli import main
from support import data
from support.checks import assert_identical
from support.models import Spec, train_cv2
from support.processes import OPENCV5, ROOT, needs_opencv5, python

BLOBS = data.blobs(90, features=2, classes=3)
SCRIPT = Path(__file__).with_name("cv2_script.py")
PUBLIC_MODELS = sorted((ROOT.parent / "shared" / "models").glob("v*"))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds cv2's model.xml."""
    monkeypatch.chdir(tmp_path)
    train_cv2(Spec(C=2.5, class_weights=(1, 2, 3)), *BLOBS.train).save("model.xml")
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_info(command):
    status, out, _ = command("info model.xml")
    facts = {k: v.strip() for k, _, v in (line.partition(":") for line in out.splitlines())}
    assert status == 0
    assert facts == {
        "type": "C_SVC",
        "kernel": "RBF",
        "C": "2.5",
        "gamma": "1",
        "criteria": "epsilon 0.001",
        "features": "2",
        "classes": "3: 0 1 2",
        "class weights": "1.0 2.0 3.0",
        "support vectors": str(len(cv2.ml.SVM_load("model.xml").getSupportVectors())),
        "decision functions": "3",
    }


@pytest.mark.parametrize("target", ["b.json", "b.yml.gz", "model.xml"])
def test_convert(command, target):
    before = cv2.ml.SVM_load("model.xml")
    assert command(f"convert model.xml {target}") == (0, "", "")
    assert_identical(cv2.ml.SVM_load(target), before, 3)


def test_compare_reads_each_kind_of_samples(command):
    np.save("x.npy", BLOBS.samples)
    np.savetxt("x.csv", BLOBS.samples, delimiter=",")
    np.savetxt("x.txt", BLOBS.samples, delimiter="\t", header="a\tb", comments="")
    for samples in ("x.npy", "x.csv", r"x.txt --header-lines 1 --delimiter \t"):
        status, out, _ = command(f"compare model.xml {samples}")
        assert (status, out.splitlines()[0]) == (0, "The models match on 90 samples.")
    assert command("compare model.xml")[0] == 0


def test_a_difference_and_its_cure(command):
    train_cv2(Spec(kernel="SIGMOID", gamma=0.1), *BLOBS.train).save(path := Path("old.xml"))
    text = path.read_text().replace("<format>3</format>", "").replace("svmType", "svm_type")
    path.write_text(text)  # Now in OpenCV 2.4's layout, whose kernel had the opposite sign.
    status, out, _ = command("compare old.xml")
    assert status == 1
    assert "wrong sign" in out
    assert command("convert old.xml new.xml")[0] == command("compare new.xml")[0] == 0


@pytest.mark.parametrize("path", PUBLIC_MODELS, ids=lambda path: path.name)
def test_other_peoples_models_match(path, capsys):
    assert main(["compare", str(path)]) == 0, capsys.readouterr()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("info absent.xml", "absent.xml"),
        ("info words.csv", "words.csv"),
        ("info model.xml --name other", "other"),
        ("convert model.xml absent/b.xml", "cannot write"),
        ("compare model.xml absent.npy", "absent.npy"),
        ("compare model.xml empty.npy", "empty.npy"),
        ("compare model.xml wide.npy", "3 columns"),
        ("compare model.xml words.csv", "column 2 holds words"),
        ("compare model.xml gap.csv", "sample 2 lacks a value in column 1"),
        ("compare model.xml titled.csv", "--header-lines"),
        ("run absent.py", "no such file"),
    ],
)
def test_an_error_is_one_line(command, line, message):
    np.save("wide.npy", np.ones((2, 3)))
    Path("empty.npy").touch()
    Path("words.csv").write_text("1,red\n2,blue\n")
    Path("titled.csv").write_text("a,b\n1,2\n3,4\n")
    Path("gap.csv").write_text("1,2\n?,3\n")
    status, out, err = command(line)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("ending", ["", "sys.exit(3)", "sys.exit('why')", "1 / 0", "syntax error"])
def test_run_is_like_python(tmp_path, ending):
    (folder := tmp_path / "code").mkdir()
    (folder / "script.py").write_text(
        "import atexit, pickle, sys\n"
        "class Own: pass\n"
        "print(__name__, __file__, __spec__, sys.argv, sys.path)\n"
        f"atexit.register(lambda: print(pickle.dumps(Own())))\n{ending}\n"
    )
    line = "code/script.py", "--force", "-h", "--", "a b"
    plain = python(*line, cwd=tmp_path)
    ours = python("-m", "cvsvm", "run", "--force", *line, cwd=tmp_path)
    assert (ours.returncode, ours.stdout) == (plain.returncode, plain.stdout)
    assert ours.stderr == plain.stderr


def test_runs_options(tmp_path):
    (tmp_path / "a.py").write_text("import cv2\nprint(cv2.ml.SVM_create().getSolver())")
    forced = python("-m", "cvsvm", "run", "--force", "--solver", "opencv", "a.py", cwd=tmp_path)
    assert forced.stdout.split() == [str(cvsvm.SOLVER_OPENCV)]
    assert "--force replaces it" in python("-m", "cvsvm", "run", "a.py", cwd=tmp_path).stderr


@needs_opencv5
def test_a_cv2_script_prints_on_opencv_5_what_it_prints_on_4(tmp_path):
    assert "no attribute 'ml'" in python(SCRIPT, cwd=tmp_path, path=OPENCV5).stderr
    original = python(SCRIPT, cwd=tmp_path)
    (empty := tmp_path / "empty").mkdir()
    ported = python("-m", "cvsvm", "run", SCRIPT, cwd=empty, path=OPENCV5)
    assert original.returncode == ported.returncode == 0, original.stderr + ported.stderr
    assert ported.stdout == original.stdout
    assert original.stdout.count("True") == 5
