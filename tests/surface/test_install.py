"""install() changes cv2 for good, so each case runs in a process of its own."""

import pytest

from support.processes import OPENCV5, needs_opencv5, python

# A script written for cv2.ml.SVM that keeps clear of cv2's faults.
SCRIPT = """
import cv2.ml
import numpy as np
from cv2.ml import TrainData_create

rng = np.random.default_rng(0)
x = rng.normal(size=(80, 3)).astype(np.float32)
labels = (x[:, 0] + rng.normal(size=80) > 0).astype(np.int32)
cv2.setRNGSeed(3)
for kind in ("C_SVC", "NU_SVC", "ONE_CLASS", "EPS_SVR", "NU_SVR"):
    svm = cv2.ml.SVM_create()
    svm.setType(getattr(cv2.ml, "SVM_" + kind))
    svm.setGamma(0.3)
    svm.setNu(0.5)
    svm.setP(0.1)
    svm.setTermCriteria((cv2.TERM_CRITERIA_EPS, 0, 1e-7))
    data = TrainData_create(x, cv2.ml.ROW_SAMPLE, labels if svm.isClassifier() else x[:, 0] ** 2)
    data.setTrainTestSplitRatio(0.75)
    print(kind, svm.train(data), data.getTestSampleIdx(), isinstance(svm, cv2.ml_SVM))
    svm.save("model.xml")
    svm = cv2.ml.SVM_load("model.xml")
    print(svm.getSupportVectors().shape, svm.getC(), svm.getTermCriteria())
    print(f"{svm.calcError(data, True)[0]:.3f} {svm.getDecisionFunction(0)[0]:.3f}")
    try:
        svm.predict(x[:, :2].copy())
    except cv2.error as error:
        print(error.code)
"""


@pytest.fixture
def run(tmp_path):
    def run(code, path=None):
        result = python("-c", code, cwd=tmp_path, path=path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def test_a_real_ml_module_is_left_alone(run):
    run("""
import cv2, cvsvm
before = cv2.ml, cv2.setRNGSeed
assert cvsvm.install() is False
assert (cv2.ml, cv2.setRNGSeed) == before and not issubclass(cvsvm.error, cv2.error)
""")


def test_forcing_keeps_the_other_models_and_the_scripts_output(run):
    forced = """
import cv2, cvsvm
assert cvsvm.install(force=True) and cvsvm.install(force=True)
assert cv2.ml.SVM is cvsvm.SVM and cv2.ml.KNearest_create().getDefaultK() == 10
"""
    assert run(forced + SCRIPT) == run(SCRIPT)


def test_after_forcing_one_train_data_serves_every_model(run):
    run("""
import cv2, cvsvm, numpy as np
cvsvm.install(force=True)
x, y = np.float32([[0], [1], [5], [6]]), np.int32([1, 1, 2, 2])
data = cv2.ml.TrainData_create(x, cv2.ml.ROW_SAMPLE, y)
assert isinstance(data, cv2.ml.TrainData) and isinstance(data, cv2.ml_TrainData)
for model in (cv2.ml.NormalBayesClassifier_create(), cv2.ml.SVM_create()):
    assert model.train(data) and model.calcError(data, False)[0] == 0
""")


def test_the_module_has_a_spec_and_errors_have_no_place_of_cv2s(run):
    run("""
import contextlib, importlib.util, cv2, cvsvm
cvsvm.install(force=True)
assert importlib.util.find_spec("cv2.ml").name == "cv2.ml"
with contextlib.suppress(cv2.error):
    cv2.resize(None, (1, 1))
failure = cvsvm.error("ours")
assert (failure.file, failure.func, failure.line) == ("", "", 0)
""")


def test_the_default_solver_can_be_set(run):
    run("""
import cv2, cvsvm
cvsvm.install(force=True, solver=cvsvm.SOLVER_OPENCV)
assert cv2.ml.SVM_create().getSolver() == cvsvm.SOLVER_OPENCV
""")


@needs_opencv5
def test_a_script_prints_on_opencv_5_what_it_prints_on_4(run):
    installed = """
import cv2, cvsvm
assert cv2.__version__.startswith("5.") and not hasattr(cv2, "ml")
assert cvsvm.install()
try:
    cv2.ml.KNearest_create()
except AttributeError as error:
    assert "opencv-contrib-python" in str(error)
else:
    raise SystemExit("KNearest was found")
"""
    assert run(installed + SCRIPT, OPENCV5) == run(SCRIPT)
