"""The four libraries behind one set of calls."""

from importlib import import_module
from importlib.util import find_spec

import numpy as np

from support import kkt, models

MODULES = {"cvsvm": "cvsvm", "cv2": "cv2", "sklearn": "sklearn", "intelex": "sklearnex"}


def can_run(library, case):
    """Whether the library is installed and has the case's type and kernel built in."""
    if find_spec(MODULES[library]) is None:
        return False
    if library in ("cvsvm", "cv2"):
        return True
    if library == "sklearn" and case.on_request:
        return False
    if library == "intelex" and case.spec.type == "ONE_CLASS":
        return False
    return case.spec.kernel not in ("CHI2", "INTER")


def load(library):
    """Import the library, so that no timing includes that, and return its SVM module."""
    module = import_module(MODULES[library])
    if library in ("sklearn", "intelex"):
        return import_module(".svm", module.__name__)
    return module.ml if library == "cv2" else module


def train(contender, spec, samples, responses):
    """A trained model."""
    if contender.default_criteria:
        spec = spec.but(criteria=None)
    if contender.library == "cv2":
        return models.train_cv2(spec, samples, responses)
    if contender.library != "cvsvm":
        return models.train_sklearn(spec, samples, responses, module=load(contender.library))
    if contender.as_estimator:
        return models.train_sklearn(spec, samples, responses, module=import_module("cvsvm.sklearn"))
    if contender.threads is not None:
        load("cvsvm").setNumThreads(contender.threads)
    return models.train_cvsvm(spec, samples, responses, solver=contender.solver)


def predict(model, samples):
    """Labels or values, as a vector."""
    return model.predict(samples) if hasattr(model, "fit") else models.predictions(model, samples)


def vector_count(model):
    """How many vectors a kernel model predicts with."""
    return len(model.support_ if hasattr(model, "fit") else model.getSupportVectors())


def kkt_gap(library, model, spec, data):
    """The worst gap of the model's functions, or None if it does not keep its coefficients."""
    if library == "cvsvm" and not hasattr(model, "fit"):
        functions = kkt.cvsvm_functions(model)
    elif library == "cv2":
        functions = kkt.cv2_functions(model, spec, *data.train)
    else:
        functions = kkt.sklearn_functions(model, spec, data.responses)
    if functions is None:
        return None
    return float(np.max([result.gap for result in kkt.optimality(functions, spec, *data.train)]))
