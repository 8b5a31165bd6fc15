"""`install()`, which puts this package in the place of cv2.ml."""

from __future__ import annotations

import functools
import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .algorithm import Algorithm
from .errors import error
from .rng import setRNGSeed
from .settings import as_solver

_OTHER_MODELS = (
    "ANN_MLP",
    "Boost",
    "DTrees",
    "EM",
    "KNearest",
    "LogisticRegression",
    "NormalBayesClassifier",
    "RTrees",
    "SVMSGD",
)
_CLASSES = ("ParamGrid", "StatModel", "SVM", "TrainData")  # cv2 also has these as cv2.ml_<name>.


class _StandIn(ModuleType):
    """The cv2.ml that `install` makes."""

    def __getattr__(self, name: str) -> Any:
        raise missing_name(self.__name__, name)


def install(force: bool = False, solver: int | None = None) -> bool:
    """Make `cv2.ml` this package, for an OpenCV without one, and return whether it now is.

    Afterwards `import cv2.ml` works, `except cv2.error` catches our errors, and `cv2.setRNGSeed`
    seeds our shuffles too. A real cv2.ml is left alone unless `force` is set, and then it keeps its
    other models and its TrainData, which they need and our SVM takes. `solver`, such as
    SOLVER_OPENCV, becomes the default of `SVM.setSolver`.
    """
    cv2: Any = importlib.import_module("cv2")
    if solver is not None:
        Algorithm._solver = as_solver(solver)
    existing = getattr(cv2, "ml", None)
    if isinstance(existing, _StandIn):
        return True
    if hasattr(existing, "SVM_create") and not force:
        return False

    package = sys.modules[__name__.rpartition(".")[0]]
    ml = _StandIn("cv2.ml", package.__doc__)
    ml.__spec__ = ModuleSpec(ml.__name__, None)  # Or importlib.util.find_spec raises.
    theirs = {k: v for k, v in getattr(existing, "__dict__", {}).items() if not k.startswith("_")}
    ours = {name: getattr(package, name) for name in package.__all__}
    kept = {name: value for name, value in theirs.items() if name.startswith("TrainData")}
    vars(ml).update(theirs | ours | kept)
    cv2.ml = sys.modules["cv2.ml"] = ml
    for name in _CLASSES:
        setattr(cv2, f"ml_{name}", getattr(ml, name))

    # A new base, unlike a new cv2.error, also reaches code that has already imported either name.
    error.__bases__ = (*error.__bases__, cv2.error)
    cv2.setRNGSeed = _seeding_both(cv2.setRNGSeed)
    return True


def missing_name(module: str, name: str) -> AttributeError:
    """The error for a name that we lack, which says where cv2.ml's other models are."""
    message = f"module {module!r} has no attribute {name!r}"
    squeezed = name.replace("LOGISTIC_REGRESSION", "LogisticRegression").upper() + "_"
    if any(squeezed.startswith(model.upper() + "_") for model in _OTHER_MODELS):
        message += (
            ": cvsvm provides only the SVM. For OpenCV 5 the other cv2.ml models are in the "
            "opencv-contrib-python wheel, which replaces opencv-python"
        )
    return AttributeError(message)


def _seeding_both(seed_cv2: Any) -> Any:
    @functools.wraps(seed_cv2)
    def seed_both(seed: int) -> None:
        seed_cv2(seed)
        setRNGSeed(seed)

    return seed_both
