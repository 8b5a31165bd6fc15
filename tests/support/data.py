"""Small data sets: seeded synthetic ones, and real ones that scikit-learn ships."""

from typing import NamedTuple

import numpy as np


class Data(NamedTuple):
    """Float32 samples with int32 labels or float32 targets, and held-out rows of the same kind."""

    samples: np.ndarray
    responses: np.ndarray
    test_samples: np.ndarray
    test_responses: np.ndarray

    @property
    def train(self):
        return self.samples, self.responses


def split(samples, responses, rows, test_rows=10_000):
    """The first `rows` rows for training, and up to `test_rows` of the rest for testing."""
    kind = np.float32 if responses.dtype.kind == "f" else np.int32
    parts = slice(rows), slice(rows, rows + test_rows)
    pairs = [
        (np.array(samples[k], np.float32, order="C"), np.array(responses[k], kind)) for k in parts
    ]
    return Data(*pairs[0], *pairs[1])


def shuffled(samples, responses, seed=0):
    """The same rows in a seeded random order."""
    order = np.random.default_rng(seed).permutation(len(samples))
    return samples[order], responses[order]


def blobs(rows=200, features=6, classes=2, seed=0, spread=0.25):
    """Overlapping classes of equal size. Features are positive, so every kernel applies."""
    rng = np.random.default_rng(seed)
    labels = np.concatenate([rng.permutation(rows), np.arange(100)]) % classes
    centres = rng.uniform(0.3, 0.9, (classes, features))
    samples = np.abs(centres[labels] + rng.normal(0, spread, (len(labels), features)))
    return split(samples, labels, rows)


def wave(rows=200, features=6, seed=0, noise=0.1):
    """A noisy smooth function of features in [0, 1]."""
    rng = np.random.default_rng(seed)
    samples = rng.random((rows + 100, features))
    along = samples @ rng.normal(size=features) / np.sqrt(features)
    return split(samples, np.sin(4 * along) + along + rng.normal(0, noise, len(along)), rows)


def suited_to(spec, rows=200, features=6, classes=2, seed=0):
    """`wave` for regression and `blobs` for the other types."""
    if spec.is_regression:
        return wave(rows, features, seed)
    return blobs(rows, features, classes, seed)


def real(name, rows, scaled=True, seed=0):
    """One of breast_cancer, diabetes, digits, iris and wine, raw or scaled to [0, 1]."""
    from sklearn import datasets

    options = {"scaled": False} if name == "diabetes" else {}
    samples, responses = getattr(datasets, f"load_{name}")(return_X_y=True, **options)
    if scaled:
        samples = to_unit_range(samples)
        if name == "diabetes":
            responses = standardised(responses)
    return split(*shuffled(samples, responses, seed), rows)


def standardised(values):
    """Each column with mean 0 and, unless it is constant, variance 1."""
    deviation = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(deviation > 0, deviation, 1)


def to_unit_range(values):
    """Each column moved into [0, 1]."""
    extent = np.ptp(values, axis=0)
    return (values - values.min(axis=0)) / np.where(extent > 0, extent, 1)
