"""What is measured: cases, the contenders that run them, and the suites that pair the two.

With tests/ on the path, `CASES["letter-rbf"].data()` and `.spec` give a workload to profile.
"""

import os
from dataclasses import dataclass, replace

from support.models import KERNELS, TYPES, Spec

from . import sources

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


@dataclass(frozen=True)
class Case:
    """A model and its data."""

    name: str
    source: str
    scaling: str
    rows: int
    spec: Spec
    features: int | None = None  # Keep only this many of the first columns.
    on_request: bool = False  # Too long to run unless named, and never run by scikit-learn.

    def data(self):
        data = sources.load(self.source, self.scaling, self.rows)
        if self.features is None:
            return data
        return data._make(a[:, : self.features].copy() if a.ndim == 2 else a for a in data)


@dataclass(frozen=True)
class Contender:
    """A library and the way it is run."""

    label: str
    library: str = "cvsvm"
    default_criteria: bool = False
    solver: str | None = None
    threads: int | None = None
    simd: str | None = None
    workers: int = 1
    as_estimator: bool = False  # Through cvsvm.sklearn.


CVSVM = Contender("cvsvm")
CV2 = Contender("cv2", "cv2")
PEERS = (CV2, Contender("sklearn", "sklearn"), Contender("intelex", "intelex"))


@dataclass(frozen=True)
class Suite:
    """Cases in which `subject` is compared with the fastest of `rivals`."""

    title: str
    cases: list[Case]
    job: str = "train_and_predict"  # A function of jobs.py.
    subject: Contender = CVSVM
    rivals: tuple[Contender, ...] = PEERS
    timeout: int = 60  # Seconds that one training may take; ten times that for a case on request.


_LINEAR = Spec(kernel="LINEAR")
_LINEAR_SVR = Spec("EPS_SVR", "LINEAR")

_MAIN = [
    Case("digits-rbf", "digits", "raw", 4000, Spec(C=10, gamma=0.02)),
    Case("digits-linear", "digits", "raw", 4000, _LINEAR),
    Case("letter-rbf", "letter", "standard", 16_000, Spec(C=10, gamma=0.2)),
    Case("letter-binary", "letter-halves", "standard", 16_000, Spec(C=10, gamma=0.2)),
    Case("letter-linear", "letter-halves", "standard", 16_000, _LINEAR),
    Case("letter-oneclass", "letter", "standard", 16_000, Spec("ONE_CLASS", nu=0.1, gamma=0.1)),
    Case("diamonds-svr", "diamonds", "standard", 20_000, Spec("EPS_SVR", C=10, gamma=0.04)),
    Case("fashion-10k", "fashion", "raw", 10_000, Spec(C=10, gamma=0.01)),
    Case("fashion-60k", "fashion", "raw", 60_000, Spec(C=10, gamma=0.01), on_request=True),
]


def _main(*names):
    return [case for case in _MAIN if case.name in names]


def _type_and_kernel(svm_type, kernel):
    # Features lie in [0, 1], as CHI2 and INTER need. C is 1, the only value at which cv2's NU_SVR
    # solves the same problem as the others. Nu is above the share that a plane misclassifies.
    gamma = {"POLY": 0.5, "SIGMOID": 0.05}.get(kernel, 1.0)
    spec = Spec(svm_type, kernel, gamma=gamma, coef0=float(kernel == "POLY"), degree=3)
    spec = spec.but(nu=0.7 if svm_type == "NU_SVC" else 0.3)
    source = "diamonds" if spec.is_regression else "letter-halves"
    name = f"{svm_type}-{kernel}".lower().replace("_", "")
    return Case(name, source, "unit", 4000 if spec.is_regression else 6000, spec)


_TALL = [
    *_main("letter-linear"),
    Case("letter-linear-c10", "letter-halves", "standard", 8000, _LINEAR.but(C=10)),
    Case("letter-linear-raw", "letter-halves", "raw", 16_000, _LINEAR),
    Case("letter-linear-nu", "letter-halves", "standard", 16_000, Spec("NU_SVC", "LINEAR", nu=0.7)),
    Case("cuts-linear", "diamond-cuts", "standard", 20_000, _LINEAR),
    Case("cuts-linear-raw", "diamond-cuts", "raw", 10_000, _LINEAR),
    Case("diamonds-linear", "diamonds", "standard", 20_000, _LINEAR_SVR),
    Case("diamonds-linear-raw", "diamonds", "raw", 10_000, _LINEAR_SVR),
    Case("diamonds-linear-nu", "diamonds", "standard", 10_000, Spec("NU_SVR", "LINEAR")),
]

_SMALL = [
    replace(case, name=f"{case.name}-{rows}", rows=rows)
    for case in _main("digits-rbf", "letter-binary", "letter-linear", "diamonds-svr")
    for rows in (100, 500)
]

_ONE_ROW = [
    Case("tiny-rbf", "letter-halves", "standard", 80, Spec(), features=2),
    Case("tiny-linear", "letter-halves", "standard", 80, _LINEAR, features=2),
    *_main("digits-rbf", "digits-linear", "letter-binary"),
]

_HUGE = [
    Case("clusters-rbf", "clusters", "standard", 500_000, Spec(gamma=0.05)),
    Case("clusters-linear", "clusters", "standard", 500_000, _LINEAR),
]

_TABLES = [
    Case("caravan-weighted", "caravan", "standard", 5000, Spec(gamma=0.01, class_weights=(1, 15))),
    Case("loans-unbalanced", "loans", "standard", 8000, Spec(gamma=0.01)),
    Case("crashes-unbalanced", "crashes", "standard", 20_000, Spec(gamma=0.05)),
    Case("wages-noisy", "wages", "standard", 10_000, Spec("EPS_SVR", gamma=0.1)),
    Case("rain-noisy-nu", "rain", "standard", 4000, Spec("NU_SVR", gamma=0.1, nu=0.5)),
    Case("spam-unscaled", "spam", "raw", 4000, Spec(C=10, gamma=0.001)),
    Case("jobs-unscaled", "jobs", "raw", 4000, Spec(C=10, gamma=1e-5)),
    Case("grants-wide", "grants", "unit", 1500, Spec(C=10, gamma=0.02)),
    Case("grants-wide-linear", "grants", "unit", 1500, _LINEAR),
    Case("churn-nu", "churn", "standard", 4000, Spec("NU_SVC", gamma=0.05, nu=0.2)),
    Case("cells-linear", "cells", "standard", 1800, _LINEAR),
    Case("leaves-32-classes", "leaves", "standard", 1700, Spec(C=10, gamma=0.01)),
    Case("ridership-poly", "ridership", "standard", 5000, Spec("EPS_SVR", "POLY", 1, 0.02, 1, 3)),
    Case("taxis-unbalanced", "taxis", "standard", 9000, Spec(gamma=0.04)),
    Case(
        "remote-weighted", "remote-work", "standard", 5000, Spec(gamma=0.04, class_weights=(1, 9))
    ),
    Case("doctors-noisy", "doctors", "standard", 15_000, Spec("EPS_SVR", gamma=0.06)),
    Case("insurance-nu", "insurance", "standard", 8000, Spec("NU_SVC", gamma=0.05, nu=0.35)),
    Case("computers-nu", "computers", "standard", 5500, Spec("NU_SVR", C=10, gamma=0.08, nu=0.5)),
    Case("credit-unscaled", "credit", "raw", 3600, Spec(C=10, gamma=1e-7)),
    Case("houses-300-columns", "houses", "unit", 2600, Spec("EPS_SVR", C=10, gamma=0.01, p=0.05)),
    Case("speech-wide", "speech", "standard", 220, Spec(C=10, gamma=0.001)),
    Case("cancer-lines-wide", "cancer-lines", "raw", 56, _LINEAR),
    Case("tissues-wide", "tissues", "raw", 170, _LINEAR),
    Case("shirts-binary", "shirts", "raw", 8000, Spec(C=10, gamma=0.01)),
    Case("shirts-linear", "shirts", "raw", 3000, _LINEAR.but(C=0.1)),
]

# Nothing is tuned on these. A case that has been profiled belongs in _TABLES.
_HELD_OUT = [
    Case("films-unbalanced", "films", "standard", 20_000, Spec(gamma=0.05)),
    Case("storms-9-classes", "storms", "standard", 15_000, Spec(C=10, gamma=0.125)),
    Case("cover-noisy", "health-cover", "standard", 12_000, Spec(gamma=0.04)),
    Case("telco-noisy-nu", "telco", "standard", 6000, Spec("NU_SVC", gamma=0.025, nu=0.45)),
    Case("deliveries-nu", "deliveries", "standard", 8000, Spec("NU_SVR", gamma=0.03, nu=0.5)),
    Case("weather-oneclass", "weather", "standard", 18_000, Spec("ONE_CLASS", gamma=0.08, nu=0.1)),
    Case("email-unscaled", "email", "raw", 3400, Spec(C=10, gamma=1e-5)),
    Case("hotels-400-columns", "hotels", "unit", 10_000, Spec("EPS_SVR", gamma=0.1)),
    Case("livers-wide", "livers", "standard", 240, Spec(C=10, gamma=0.003)),
    Case("molecules-wide", "molecules", "raw", 150, Spec("EPS_SVR", C=10, gamma=0.01)),
]

_LONG = [case for case in _MAIN if case.name != "digits-linear"]

SUITES = {
    "main": Suite("Training and batch prediction", _MAIN),
    "kernels": Suite(
        "Every type with every kernel", [_type_and_kernel(t, k) for t in TYPES for k in KERNELS]
    ),
    "linear": Suite("Linear models with far more rows than features", _TALL, timeout=20),
    "small": Suite("100 to 500 rows", _SMALL, "train", rivals=(CV2,)),
    "defaults": Suite(
        "No criteria set, against our own time at 1e-3",
        _LONG,
        "train",
        Contender("default", default_criteria=True),
        (CVSVM,),
    ),
    "opencv-steps": Suite(
        "SOLVER_OPENCV against cv2, both with the default criteria",
        _MAIN,
        "train",
        Contender("cvsvm", default_criteria=True, solver="SOLVER_OPENCV"),
        (replace(CV2, default_criteria=True),),
    ),
    "one-row": Suite("Prediction of one row", _ONE_ROW, "predict_one_row", rivals=(CV2,)),
    "auto": Suite(
        "trainAuto with the default grids",
        [Case("digits-auto", "digits", "raw", 2000, Spec())],
        "train_auto",
        rivals=(CV2,),
        timeout=180,
    ),
    "threads": Suite(
        "Two threads against one",
        _LONG,
        subject=Contender("2 threads", threads=2),
        rivals=(Contender("1 thread", threads=1),),
    ),
    "avx2": Suite("Training with AVX2 forced", _MAIN, "train", Contender("cvsvm", simd="avx2")),
    "scale": Suite("Half a million rows", _HUGE, "scale", rivals=(), timeout=300),
    "crowded": Suite(
        "Four threads for each core, against the default",
        _main("digits-rbf", "letter-binary", "diamonds-svr"),
        subject=Contender("crowded", threads=4 * CORES),
        rivals=(CVSVM,),
    ),
    "workers": Suite(
        "Eight trainings in joblib workers that each use every core, against one process",
        _main("digits-rbf", "letter-binary"),
        "train_in_workers",
        Contender("workers", threads=CORES, workers=2 * CORES),
        (CVSVM,),
    ),
    "calibration": Suite(
        "Training with probabilities, and predicting them",
        _main("digits-rbf", "digits-linear", "letter-rbf", "letter-binary"),
        "train_probabilities",
        rivals=(Contender("sklearn", "sklearn"), Contender("sklearn-cv", "sklearn")),
        timeout=180,
    ),
    "estimators": Suite(
        "cvsvm.sklearn against cvsvm.SVM",
        _MAIN,
        subject=Contender("estimator", as_estimator=True),
        rivals=(CVSVM,),
    ),
    "tables": Suite("Real tables of many kinds", _TABLES),
    "held-out": Suite("Real data that nothing was tuned on", _HELD_OUT),
}

CASES = {case.name: case for suite in SUITES.values() for case in suite.cases}
