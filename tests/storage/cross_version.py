"""Exchange model files with three versions of cv2: python tests/storage/cross_version.py

Each version gets a virtual environment under build/opencv, made on the first run. It trains and
saves every type and kernel in every format; cvsvm loads those files and saves them again, with its
own keys added; and every version must then find in our files exactly the models in the originals.
"""

import json
import subprocess
import sys
import tempfile
import venv
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from support.models import KERNELS, TYPES, Spec, decisions, train_cv2  # noqa: E402

VERSIONS = {
    "3.4": ["opencv-python-headless==3.4.18.65", "numpy<2"],
    "4.14": ["opencv-python-headless==4.14.*"],
    "5": ["opencv-contrib-python-headless==5.*"],
}
ENDINGS = list(product(("xml", "yml", "json"), ("", ".gz", "?base64")))
SAMPLES = np.random.RandomState(0).rand(30, 5).astype(np.float32)


def summary(path):
    """What this process's cv2 finds in a file."""
    import cv2

    svm = cv2.ml.SVM_load(str(path))
    count = 3 if svm.getType() in (cv2.ml.SVM_C_SVC, cv2.ml.SVM_NU_SVC) else 1
    parts = [part for q in range(count) for part in svm.getDecisionFunction(q)]
    parts += [svm.getSupportVectors(), svm.getClassWeights(), decisions(svm, SAMPLES)]
    parts += [svm.getC(), svm.getGamma(), svm.getTermCriteria()]
    return [np.ravel(part).tolist() for part in parts]


def write_originals(folder):
    for kind, kernel in product(TYPES, KERNELS):
        spec = Spec(kind, kernel, gamma=0.3, coef0=0.1, class_weights=(1, 2, 0.5))
        responses = SAMPLES[:, 0].copy() if spec.is_regression else np.int32(np.arange(30) % 3)
        svm = train_cv2(spec, SAMPLES, responses)
        for i, (syntax, suffix) in enumerate(ENDINGS):
            svm.save(f"{folder}/{kind}-{kernel}-{i}.{syntax}{suffix}")


def write_copies(originals, folder):
    from cvsvm.storage import load_model, save_model

    for path in originals.iterdir():
        model = load_model(path)
        report = np.tile([1, 3e9, 0.5, 2, 1, 1, 1, np.nan], (len(model.functions), 1))
        suffix = ENDINGS[int(path.name.split(".")[0][-1])][1].removeprefix(".gz")
        save_model(replace(model, report=report), f"{folder / path.name}{suffix}")


def compare(originals, copies):
    names = sorted(path.name for path in Path(originals).iterdir())
    wrong = [n for n in names if summary(Path(copies, n)) != summary(Path(originals, n))]
    print(json.dumps([len(names), wrong]))


def interpreter(version):
    folder = ROOT / "build" / "opencv" / version
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    install = [python, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    subprocess.run([*install, "--only-binary=:all:", *VERSIONS[version]], check=True)
    return python


def call(python, job, *arguments):
    command = [python, __file__, job.__name__, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def main():
    pythons = {version: interpreter(version) for version in VERSIONS}
    failures = 0
    for writer, python in pythons.items():
        with tempfile.TemporaryDirectory() as originals, tempfile.TemporaryDirectory() as copies:
            call(python, write_originals, originals)
            write_copies(Path(originals), Path(copies))
            for reader in pythons:
                total, wrong = json.loads(call(pythons[reader], compare, originals, copies))
                print(f"cv2 {writer} -> cvsvm -> {reader}: {total - len(wrong)} of {total} agree")
                failures += len(wrong)
                for name in wrong:
                    print(f"  differs: {name}")
    return 1 if failures else 0


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (write_originals, compare)}
    sys.exit(jobs[sys.argv[1]](*sys.argv[2:]) if sys.argv[1:] else main())
