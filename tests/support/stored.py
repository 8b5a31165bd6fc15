"""Models made without training, for the tests of files and pickles, and ways to compare them."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from cvsvm.compression import compressed
from cvsvm.constants import KernelTypes, Types
from cvsvm.model import Functions, Model
from cvsvm.parameters import Parameters

FORMATS = ("xml", "yml", "json")


def random_model(type="C_SVC", kernel="RBF", classes=3, vectors=5, features=4, seed=0):
    """A consistent model that has only OpenCV's fields."""
    rng = np.random.default_rng(seed)
    parameters = Parameters(
        Types[type], KernelTypes[kernel], gamma=0.3, coef0=0.25, degree=2.0, C=10.0, nu=0.4, p=0.1
    ).checked()
    if parameters.has_classes:
        labels = np.arange(classes, dtype=np.int32) * 3 - 1
        counts = rng.integers(2, vectors + 1, classes * (classes - 1) // 2)
        index = np.concatenate([rng.permutation(vectors)[:count] for count in counts])
    else:
        labels, counts, index = None, [vectors], np.arange(vectors)
    functions = Functions(
        rho=rng.normal(size=len(counts)) / 10,
        starts=np.cumsum([0, *counts], dtype=np.int64),
        index=index.astype(np.int32),
        alpha=rng.normal(size=len(index)),
    )
    return Model(parameters, rng.random((vectors, features), np.float32), functions, labels)


def full_model():
    """A model that has every optional part."""
    model = compressed(random_model(kernel="LINEAR"))
    return replace(
        model,
        parameters=replace(model.parameters, class_weights=np.array([[1.0], [0.5], [2.0]])),
        support_indices=np.array([0, 3, 4, 8, 9], np.int32),
        var_idx=np.array([0, 2, 3, 6], np.int32),
        var_all=8,
        calibration=np.array([[-1.5, 0.1], [-2.0, 0.0], [-0.7, -0.3]]),
        report=np.array(
            [
                [0, 12, 1e-4, 2.5, 2.5, 2, 1, np.nan],
                [1, 3e9, np.inf, 9, 1, 3, 0, 1],
                [2, 7, 0.5, 3, -np.inf, 1, 1, 2],
            ]
        ),
    )


def assert_same(found, wanted, place="model"):
    """Compare models, or their parts, exactly: values, dtypes and shapes."""
    if is_dataclass(wanted):
        for name in (field.name for field in fields(wanted)):
            assert_same(getattr(found, name), getattr(wanted, name), f"{place}.{name}")
    elif isinstance(wanted, np.ndarray):
        np.testing.assert_array_equal(found, wanted, place, strict=True)
    else:
        assert found == wanted, place
