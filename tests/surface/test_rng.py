"""The generator gives OpenCV's numbers."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

import cvsvm
from cvsvm.rng import RNG, setRNGSeed, theRNG


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (RNG.next, [3225403190, 2277168358]),
        (lambda rng: rng.uniform(0, 255), [245, 253, 12, 154, 221]),
        (lambda rng: rng.uniform(0.0, 1.0), [0.75097270089438994, 0.48694791092851597]),
        (
            lambda rng: rng.uniform(np.float32(0), np.float32(1)),
            [np.float32(0.750972688), np.float32(0.530194581)],
        ),
    ],
)
def test_draws_are_those_of_the_cpp_class(draw, expected):
    rng = RNG(99999)
    assert [draw(rng) for _ in expected] == expected


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("seed", [0, 100, -7])
def test_fill_matches_randu_on_strided_views(dtype, seed):
    ours, theirs = np.zeros((2, 700, 3), dtype)
    rng = RNG(seed)
    cv2.setRNGSeed(seed)
    for view, low, high in [(np.s_[:90, :1], 0, 204.8), (np.s_[:, 1:], -307.2, 512)]:
        rng.fill(ours[view], RNG.UNIFORM, low, high)
        theirs[view] = cv2.randu(theirs[view].copy(), low, high)
    np.testing.assert_array_equal(ours, theirs)


def test_the_shuffle_is_that_of_train_auto():
    assert RNG(-1).shuffled(np.arange(10)).tolist() == [2, 3, 1, 8, 4, 5, 0, 7, 9, 6]
    assert RNG().shuffled(np.arange(0)).size == 0


def test_an_empty_range_draws_nothing():
    rng = RNG(5)
    assert (rng.uniform(3, 3), rng.state) == (3, 5)


def test_each_thread_has_its_own_default_generator():
    setRNGSeed(7)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: theRNG().state).result() == 2**32 - 1
    assert theRNG().state == 7


def test_bad_arguments_are_refused():
    with pytest.raises(cvsvm.error, match="backwards"):
        RNG().uniform(2, 1)
    with pytest.raises(cvsvm.error, match="UNIFORM"):
        RNG().fill(np.zeros(3), 1, 0, 1)
    with pytest.raises(TypeError, match="float32 or float64"):
        RNG().fill(np.zeros(3, np.uint8), RNG.UNIFORM, 0, 1)
