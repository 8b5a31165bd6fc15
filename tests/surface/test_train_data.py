"""TrainData answers as cv2's does."""

import cv2
import numpy as np
import pytest

import cvsvm
from cvsvm.rng import setRNGSeed
from cvsvm.train_data import TrainData

NEED_ARGUMENTS = {"CatCount", "Names", "Sample", "SubMatrix", "SubVector", "Values"}
GETTERS = [n for n in dir(cv2.ml.TrainData) if n.startswith("get") and n[3:] not in NEED_ARGUMENTS]
X = np.arange(18, dtype=np.float32).reshape(6, 3)
Y = np.array([3, 1, 3, 1, 7, 7], np.int32)


def assert_same(ours, theirs, name=""):
    assert type(ours) is type(theirs), name
    np.testing.assert_array_equal(ours, theirs, err_msg=name, strict=True)


def random_arguments(rng):
    n, d = rng.integers(8, 30), rng.integers(3, 6)
    layout = int(rng.integers(2))
    samples = rng.integers(0, 4, (d, n) if layout else (n, d)).astype(np.float32)
    responses = rng.integers(-2, 3, n).astype(rng.choice(["i4", "i8", "f4"]))

    def shaped(vector, shapes=((-1,), (-1, 1), (1, -1))):
        return vector.reshape(shapes[rng.integers(len(shapes))])

    def selection(count, repeats):
        if rng.integers(2):
            return rng.permutation(np.arange(count) > 0).astype(np.uint8)
        return shaped(rng.choice(count, count - 1, replace=repeats).astype(np.int32))

    optional = {
        "varIdx": selection(d, False),
        "sampleIdx": selection(n, True),
        "sampleWeights": shaped(rng.random(n, np.float32)),
        "varType": shaped(rng.integers(0, 2, d + 1).astype(np.uint8)),
    }
    chosen = {name: value for name, value in optional.items() if rng.integers(2)}
    responses = shaped(responses, ((-1,), (-1, 1)))
    return {"samples": samples, "layout": layout, "responses": responses, **chosen}


@pytest.mark.parametrize("seed", range(60))
def test_every_getter_matches_cv2_through_splits_and_shuffles(seed):
    arguments = random_arguments(np.random.default_rng(seed))
    ours, theirs = TrainData.create(**arguments), cv2.ml.TrainData_create(**arguments)
    setRNGSeed(seed)
    cv2.setRNGSeed(seed)
    for step in [
        lambda data: data.shuffleTrainTest(),
        lambda data: data.setTrainTestSplit(3, False),
        lambda data: data.setTrainTestSplitRatio(0.5),
        lambda data: data.shuffleTrainTest(),
        lambda data: data.setTrainTestSplit(0),
    ]:
        step(ours)
        step(theirs)
        for name in GETTERS:
            if "NormCat" in name and not theirs.getResponseType():  # cv2 fails on a selection.
                assert getattr(ours, name)() is None
            else:
                assert_same(getattr(ours, name)(), getattr(theirs, name)(), name)
        assert_same(ours.getTrainSamples(1), theirs.getTrainSamples(1))
        assert ours.getCatCount(1) == theirs.getCatCount(1)


@pytest.mark.parametrize("responses", [None, X[:, :2].copy()])
def test_no_response_or_several_match_cv2(responses):
    ours, theirs = TrainData.create(X, 0, responses), cv2.ml.TrainData_create(X, 0, responses)
    for name in GETTERS:
        assert_same(getattr(ours, name)(), getattr(theirs, name)(), name)


def test_sub_vectors_and_matrices_match_cv2():
    idx = np.array([2, 0, 2], np.int32)
    for vec in (Y, Y[None], Y[:, None]):
        assert_same(TrainData.getSubVector(vec, idx), cv2.ml.TrainData_getSubVector(vec, idx))
    for layout in (0, 1):
        expected = cv2.ml.TrainData_getSubMatrix(X, idx, layout)
        assert_same(TrainData.getSubMatrix(X, idx, layout), expected)


def test_a_row_of_responses_can_be_split():
    data = TrainData.create(X, 0, Y[None], sampleIdx=[4, 1, 0])
    data.setTrainTestSplit(2, shuffle=False)
    assert data.getTrainResponses().tolist() == [[7], [1]]
    assert data.getTestResponses().tolist() == [[3]]


def test_the_compression_flags_keep_rows_or_features():
    data = TrainData.create(X, 0, Y, varIdx=[2], sampleIdx=[4, 1])
    assert_same(data.getTrainSamples(compressSamples=False), X[:, [2]])
    assert_same(data.getTrainSamples(compressVars=False), X[[4, 1]])


def test_buffers_are_filled():
    data = TrainData.create(X.T, 1, Y, varType=[0, 1, 0, 1])
    buffer = np.zeros(2, np.float32)
    data.getSample([2, 0], 1, buffer)
    assert buffer.tolist() == [5, 3]
    data.getValues(1, [5, 0], buffer)
    assert buffer.tolist() == [16, 1]
    data.getNormCatValues(1, [5, 0], buffer)
    assert buffer.tolist() == [5, 0]
    with pytest.raises(cvsvm.error, match="room for 2 values, not 6"):
        data.getValues(1, None, buffer)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"layout": 2}, "layout"),
        ({"responses": Y[:5]}, "responses must have 6 entries"),
        ({"sampleIdx": [0, 6]}, "sampleIdx holds the index 6"),
        ({"sampleIdx": [-1]}, "sampleIdx holds the index -1"),
        ({"sampleIdx": np.zeros(6, bool)}, "selects nothing"),
        ({"sampleIdx": np.ones(5, np.uint8)}, "mask sampleIdx must have 6"),
        ({"varIdx": [1, 0, 1]}, "varIdx repeats the index 1"),
        ({"sampleWeights": -np.ones(6)}, "not negative"),
        ({"varType": [0, 0, 0]}, "varType must have 4"),
        ({"varType": [0, 0, 0, 2]}, "varType may hold only"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(cvsvm.error, match=message):
        TrainData.create(**{"samples": X, "layout": 0, "responses": Y, **arguments})


def test_a_refused_split_keeps_the_previous_one():
    data = TrainData.create(X, 0, Y)
    data.setTrainTestSplit(4)
    for count in (-1, 6):
        with pytest.raises(cvsvm.error, match="count must be from 0 to 5"):
            data.setTrainTestSplit(count)
    with pytest.raises(cvsvm.error, match="ratio"):
        data.setTrainTestSplitRatio(1.0)
    assert data.getNTestSamples() == 2
