"""One description of a model, built in cvsvm, cv2 or scikit-learn.

The libraries are imported on use, so that a benchmark process holds only the one it measures.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

TYPES = ("C_SVC", "NU_SVC", "ONE_CLASS", "EPS_SVR", "NU_SVR")
KERNELS = ("LINEAR", "POLY", "RBF", "SIGMOID", "CHI2", "INTER")
COUNT, EPS = 1, 2
RAW_OUTPUT = 1


def solved(epsilon=1e-3):
    """Criteria with no cap on the steps."""
    return (EPS, 0, epsilon)


def capped(steps, epsilon=1e-6):
    """Criteria that ask for a short run."""
    return (COUNT | EPS, steps, epsilon)


@dataclass(frozen=True)
class Spec:
    """A model's parameters. Criteria of None leave OpenCV's default in place."""

    type: str = "C_SVC"
    kernel: str = "RBF"
    C: float = 1.0
    gamma: float = 1.0
    coef0: float = 0.0
    degree: float = 2.0
    nu: float = 0.3
    p: float = 0.1
    class_weights: tuple[float, ...] | None = None
    criteria: tuple[int, int, float] | None = solved()

    def but(self, **changes):
        return replace(self, **changes)

    @property
    def has_classes(self):
        return self.type in ("C_SVC", "NU_SVC")

    @property
    def is_regression(self):
        return self.type in ("EPS_SVR", "NU_SVR")


def kernel_matrix(spec, a, b):
    """K(a[i], b[j]) in float64."""
    a, b = np.asarray(a, np.float64), np.asarray(b, np.float64)
    if spec.kernel == "LINEAR":
        return a @ b.T
    if spec.kernel == "POLY":
        return (spec.gamma * (a @ b.T) + spec.coef0) ** spec.degree
    if spec.kernel == "SIGMOID":
        return np.tanh(spec.gamma * (a @ b.T) + spec.coef0)
    if spec.kernel == "RBF":
        return np.exp(_rbf_exponent(spec.gamma, a, b))
    if spec.kernel == "INTER":
        return _sum_over_features(np.minimum, a, b)
    return np.exp(-spec.gamma * _sum_over_features(_chi_squared, a, b))


def _sum_over_features(term, a, b):
    total = np.zeros((len(a), len(b)))
    for x, y in zip(a.T, np.ascontiguousarray(b.T), strict=True):
        total += term(x[:, None], y)
    return total


def _chi_squared(x, y):
    total = x + y
    return np.divide((x - y) ** 2, total, out=np.zeros_like(total), where=total != 0)


def _rbf_exponent(gamma, a, b):
    centre = b[:1].sum(axis=0)
    x, y = (a - centre) * np.sqrt(2 * gamma), (b - centre) * np.sqrt(2 * gamma)
    x_norms, y_norms = (x * x).sum(axis=1) / 2, (y * y).sum(axis=1) / 2
    if x_norms.max(initial=0) + y_norms.max(initial=0) > 1e4:  # The product form would cancel.
        return -gamma * _sum_over_features(lambda x, y: (x - y) ** 2, a, b)
    exponent = x @ y.T
    exponent -= x_norms[:, None]
    exponent -= y_norms
    return exponent


def create(ml, spec):
    """An untrained SVM from `ml`, which is cvsvm or cv2.ml."""
    svm = ml.SVM_create()
    svm.setType(getattr(ml, f"SVM_{spec.type}"))
    svm.setKernel(getattr(ml, f"SVM_{spec.kernel}"))
    svm.setC(spec.C)
    svm.setGamma(spec.gamma)
    svm.setCoef0(spec.coef0)
    svm.setDegree(spec.degree)
    svm.setNu(spec.nu)
    svm.setP(spec.p)
    if spec.class_weights is not None:
        svm.setClassWeights(np.array(spec.class_weights, np.float64))
    if spec.criteria is not None:
        svm.setTermCriteria(spec.criteria)
    return svm


def train_cvsvm(spec, samples, responses, weights=None, solver=None):
    """A trained cvsvm.SVM. `solver` is a name, such as "SOLVER_OPENCV"."""
    import cvsvm

    svm = create(cvsvm, spec)
    if solver is not None:
        svm.setSolver(getattr(cvsvm.SVM, solver))
    if weights is None:
        trained = svm.train(samples, cvsvm.ROW_SAMPLE, responses)
    else:
        data = cvsvm.TrainData_create(samples, cvsvm.ROW_SAMPLE, responses, sampleWeights=weights)
        trained = svm.train(data)
    assert trained
    return svm


def train_cv2(spec, samples, responses):
    """A trained cv2.ml.SVM."""
    import cv2

    svm = create(cv2.ml, spec)
    trained = svm.train(samples, cv2.ml.ROW_SAMPLE, responses)
    assert trained
    return svm


def train_sklearn(spec, samples, responses, weights=None, module=None):
    """A fitted estimator from `module`, sklearn.svm by default, solved to the spec's epsilon."""
    if module is None:
        import sklearn.svm as module

    options = {"tol": spec.criteria[2] if spec.criteria else 1e-3, "cache_size": 2000}
    if spec.kernel in ("CHI2", "INTER"):
        options["kernel"] = lambda a, b: kernel_matrix(spec, a, b)
    else:
        options["kernel"] = spec.kernel.lower()
        options.update(gamma=spec.gamma, coef0=spec.coef0, degree=int(spec.degree))
    if spec.has_classes:
        options["decision_function_shape"] = "ovo"
    if spec.type == "C_SVC" and spec.class_weights is not None:
        options["class_weight"] = dict(zip(np.unique(responses), spec.class_weights, strict=True))
    name, own = {
        "C_SVC": ("SVC", {"C": spec.C}),
        "NU_SVC": ("NuSVC", {"nu": spec.nu}),
        "ONE_CLASS": ("OneClassSVM", {"nu": spec.nu}),
        "EPS_SVR": ("SVR", {"C": spec.C, "epsilon": spec.p}),
        "NU_SVR": ("NuSVR", {"C": spec.C, "nu": spec.nu}),
    }[spec.type]
    return getattr(module, name)(**options, **own).fit(samples, responses, sample_weight=weights)


def predictions(svm, samples):
    """The labels or values of a cvsvm or cv2 model, as a vector."""
    return svm.predict(samples)[1].ravel()


def decisions(model, samples):
    """The values of a model's only decision function, with OpenCV's sign, from any library."""
    if not hasattr(model, "fit"):
        return model.predict(samples, flags=RAW_OUTPUT)[1].ravel()
    if hasattr(model, "classes_"):
        return -model.decision_function(samples)
    return getattr(model, "decision_function", model.predict)(samples)


def class_pairs(spec, responses):
    """The two labels of each decision function in order, or [None] when there are no classes."""
    return list(combinations(np.unique(responses), 2)) if spec.has_classes else [None]
