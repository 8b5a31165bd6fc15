"""Problems whose kernel values are all computed beforehand: small, wide, or of tiny classes."""

import numpy as np
import pytest

from support import data
from support.checks import every_model, name_of, typical
from support.kkt import assert_optimal
from support.models import train_cvsvm


@pytest.mark.parametrize("rows", [15, 16, 17, 97, 256, 333, 801])  # Around panels and bands.
@pytest.mark.usefixtures("instruction_set")
def test_every_size(rows):
    spec = typical("C_SVC", "RBF", 40)
    problem = data.blobs(rows, 40, spread=0.6)
    assert_optimal(train_cvsvm(spec, *problem.train), spec, *problem.train)


@pytest.mark.parametrize("spec", every_model(300), ids=name_of)
def test_more_features_than_rows(spec):
    samples, responses = data.suited_to(spec, 140, 300, classes=7).train
    samples[np.random.default_rng(0).random(samples.shape) < np.linspace(0, 1, 140)[:, None]] = 0
    assert_optimal(train_cvsvm(spec, samples, responses), spec, samples, responses)


@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
def test_classes_of_one_to_three_samples(kernel):
    spec = typical("C_SVC", kernel, 50)
    samples = data.blobs(60, 50).samples
    labels = np.repeat(np.arange(30, dtype=np.int32), np.tile([1, 2, 3], 10))
    assert_optimal(train_cvsvm(spec, samples, labels), spec, samples, labels)


@pytest.mark.parametrize("lacks", ["a class", "any weight"])
def test_trial_sample_may_be_unfit_to_train_on(lacks):
    spec = typical("C_SVC", "RBF", 40)
    samples, labels = data.blobs(640, 40).train
    weights = np.ones(640, np.float32)
    if lacks == "a class":
        labels[:] = np.isin(np.arange(640), [1, 2])
    else:
        weights[:] = np.isin(np.arange(640), np.arange(1, 10))
    svm = train_cvsvm(spec, samples, labels, weights)
    assert_optimal(svm, spec, samples, labels, weights)
