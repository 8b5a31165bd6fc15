"""A model from either library behind one interface, and the ways from one library to the other."""

from __future__ import annotations

import importlib
import os
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import storage, training
from ..constants import KernelTypes, Solvers, TermCriteria
from ..errors import ConvergenceWarning, error
from ..model import Model
from ..parameters import Parameters
from ..svm import SVM
from ..training_set import TrainingSet, prepare

# Given a smaller epsilon and no cap, cv2 may never finish, and it cannot be interrupted.
_FINEST_CV2_EPSILON = 1e-10
LONGEST_CV2_RUN = 10**7


@dataclass(frozen=True, eq=False)
class Contender:
    """A trained model as our value, and `foreign`, the cv2 object if it is cv2's."""

    model: Model
    foreign: Any = None
    solver: int = Solvers.SOLVER_AUTO
    train_seconds: float | None = None

    @property
    def library(self) -> str:
        """The library that predicts with this model."""
        return "cvsvm" if self.foreign is None else "cv2"

    def predictor(self) -> Any:
        """An object with that library's `predict`."""
        return SVM._holding(self.model) if self.foreign is None else self.foreign

    def decisions(self, samples: NDArray[np.float32]) -> NDArray[np.float64]:
        """A column for each function. cv2 shows its own values only for a single function."""
        if self.foreign is None or len(self.model.functions) > 1:
            return SVM._holding(self.model)._decide(samples)
        return np.asarray(self.foreign.predict(samples, flags=SVM.RAW_OUTPUT)[1], np.float64)


def is_path(source: object) -> bool:
    """Whether this names a model file."""
    return isinstance(source, str | os.PathLike)


def is_svm(source: object) -> bool:
    """Whether this is an SVM, ours or cv2's."""
    return hasattr(source, "getUncompressedSupportVectors")


def contender(source: Any) -> Contender:
    """A trained SVM of either library, or a model file as we read it."""
    if is_path(source):
        return Contender(storage.load_model(source))
    if isinstance(source, SVM):
        return Contender(source._trained_model(), solver=source.getSolver())
    if not source.isTrained():
        raise error("the cv2 model is not trained")
    with _scratch_file() as path, _cv2_errors("write the model"):
        source.save(str(path))
        text = path.read_bytes()
    try:
        return Contender(storage.model_from_string(text), source)
    except error as cause:
        raise error(f"the cv2 model is unusable: {cause}", cause.code) from cause


def in_both_libraries(source: Any) -> tuple[Contender, Contender]:
    """One trained model or file, as cvsvm has it and as cv2 has it."""
    given = contender(source)
    if given.foreign is not None:
        return Contender(given.model), given
    ml = _cv2_ml()
    with _scratch_file() as path, _cv2_errors("load the model"):
        if not is_path(source):
            path.write_text(source.saveToString())
        return given, contender(ml.SVM_load(os.fspath(source if is_path(source) else path)))


def settings_of(source: Any) -> tuple[Parameters, int]:
    """The checked parameters and the solver of an SVM, trained or not, or of a model file."""
    svm = SVM.load(source) if is_path(source) else source
    if isinstance(svm, SVM):
        return svm._parameters.checked(), svm.getSolver()
    ours = SVM()
    _copy_settings(svm, ours)
    return ours._parameters.checked(), Solvers.SOLVER_AUTO


def train_ours(data: TrainingSet, parameters: Parameters, solver: int) -> Contender:
    """Train and time a model here. The comparison reports the gap, so there is no warning."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        start = time.perf_counter()
        model = training.train(data, parameters, solver)
        seconds = time.perf_counter() - start
    if model is None:
        raise error(f"nu = {parameters.nu:g} is infeasible, so there is no model to compare")
    return Contender(model, solver=solver, train_seconds=seconds)


def train_cv2(data: TrainingSet, parameters: Parameters) -> Contender:
    """Train and time a model in cv2, on arrays in the one form that it reads correctly."""
    if parameters.kernel_type == KernelTypes.CUSTOM:
        raise error("cv2 cannot train with a custom kernel")
    ours, theirs = SVM(), _cv2_ml().SVM_create()
    ours._parameters = parameters.but(criteria=_attainable(parameters.criteria))
    _copy_settings(ours, theirs)
    prepared = prepare(data, parameters)
    responses: Any = prepared.targets
    if prepared.labels is not None:
        responses = prepared.labels[prepared.classes]
    elif responses is None:
        responses = np.ones(len(data.samples), np.int32)

    with _cv2_errors("train on this data"):
        start = time.perf_counter()
        theirs.train(data.samples, 0, responses)
        seconds = time.perf_counter() - start
    if not theirs.isTrained():
        raise error("cv2 trained no model on this data")
    return replace(contender(theirs), train_seconds=seconds)


def _attainable(criteria: TermCriteria) -> TermCriteria:
    flags, count, epsilon = criteria
    if count <= LONGEST_CV2_RUN or epsilon >= _FINEST_CV2_EPSILON:
        return criteria
    return TermCriteria(flags | TermCriteria.EPS, count, _FINEST_CV2_EPSILON)


def _copy_settings(source: Any, target: Any) -> None:
    target.setKernel(source.getKernelType())
    for name in ("Type", "C", "Gamma", "Coef0", "Degree", "Nu", "P", "ClassWeights"):
        getattr(target, f"set{name}")(getattr(source, f"get{name}")())
    target.setTermCriteria(source.getTermCriteria())


def _cv2_ml() -> Any:
    need = "comparing with cv2 needs its own cv2.ml"
    cure = "it is in opencv-python 4 and in opencv-contrib-python"
    try:
        cv2 = importlib.import_module("cv2")
    except ImportError as cause:
        raise error(f"{need}, but cv2 cannot be imported ({cause}); {cure}") from cause
    svm = getattr(getattr(cv2, "ml", None), "SVM", None)
    if svm is SVM:
        raise error(f"{need}, but install() has put cvsvm in its place")
    if svm is None:
        raise error(f"{need}, which OpenCV {cv2.__version__} lacks; {cure}")
    return cv2.ml


@contextmanager
def _cv2_errors(action: str) -> Iterator[None]:
    try:
        yield
    except Exception as cause:
        if type(cause).__module__ != "cv2":
            raise
        raise error(f"cv2 cannot {action}: {' '.join(str(cause).split())}") from cause


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "model.xml")
