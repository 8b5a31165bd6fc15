"""The state that a pickle holds."""

import pickle
import pickletools
from dataclasses import replace

import numpy as np
import pytest

import cvsvm
from cvsvm.constants import KernelTypes, TermCriteria
from cvsvm.parameters import Parameters
from cvsvm.storage import from_state, to_state
from support.stored import assert_same, full_model, random_model


def through_pickle(*parts):
    return from_state(pickle.loads(pickle.dumps(to_state(*parts))))


def test_the_state_is_exact_and_keeps_unchecked_parameters():
    parameters = Parameters(svm_type=7, gamma=-1.0, criteria=TermCriteria(0, -5, 0.1))
    for model in (full_model(), None):
        found = through_pickle(parameters, 1, model)
        for part, wanted in zip(found, (parameters, 1, model), strict=True):
            assert_same(part, wanted)


def test_a_custom_kernel_is_kept():
    model = random_model()
    parameters = Parameters(kernel_type=KernelTypes.CUSTOM, custom_kernel=np.inner)
    found = through_pickle(parameters, 0, replace(model, parameters=parameters))
    assert found[0].custom_kernel is found[2].parameters.custom_kernel is np.inner


def test_the_state_names_no_class_of_ours():
    stream = pickle.dumps(to_state(Parameters(), cvsvm.constants.Solvers(1), full_model()))
    assert not any("cvsvm" in str(argument) for _, argument, _ in pickletools.genops(stream))


def test_version_1_stays_readable():
    """Users keep such states. Add a case for a new version; never edit this one."""
    parameters = {"svm_type": 103, "kernel_type": 2, "gamma": 0.5, "coef0": 0.0, "degree": 0.0}
    parameters |= {"C": 2.0, "nu": 0.0, "p": 0.1, "class_weights": None, "custom_kernel": None}
    parameters["criteria"] = {"type": 3, "max_count": 10, "epsilon": 0.01}
    functions = {"rho": np.array([0.25]), "starts": np.int64([0, 1]), "index": np.int32([0])}
    model = {
        "parameters": parameters,
        "vectors": np.array([[1, 2]], ">f4"),
        "functions": functions | {"alpha": np.array([-1.5])},
    }
    model |= dict.fromkeys(["class_labels", "uncompressed_vectors", "uncompressed_functions"])
    model |= dict.fromkeys(["support_indices", "var_idx", "var_all", "calibration", "report"])
    _, solver, found = from_state(
        {"version": 1, "parameters": parameters, "solver": 1, "model": model}
    )
    assert (solver, found.parameters.gamma, found.parameters.criteria) == (1, 0.5, (3, 10, 0.01))
    assert_same(found.vectors, np.float32([[1, 2]]))
    assert (found.functions.rho[0], found.functions.alpha[0]) == (0.25, -1.5)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("version", 2, "needs a newer cvsvm"),
        ("solver", 9, "the solver 9 is unknown"),
        ("parameters.C", "1", "C must be of type float"),
        ("model.parameters.C", 0.0, "C must be positive"),
        ("model.parameters.kernel_type", -1, "CUSTOM"),
        ("model.vectors", np.zeros((3, 4)), "vectors must be a 2-D array of float32"),
        ("model.vectors", np.zeros((2, 4), np.float32), r"\[2\].index holds 2"),
        ("model.functions.starts", np.int64([0, 2, 1, 3]), "lengths of alpha and index"),
        ("model.functions.alpha", np.ones(2), "lengths of alpha and index"),
        ("model.class_labels", np.int32([0, 1]), "has 3 items, but the model needs 1"),
        ("model.uncompressed_vectors", None, "uncompressed_support_vectors is missing"),
        ("model.report", np.zeros((3, 7)), "report must have 8 columns, but has 7"),
        ("model.report", np.tile([0] + [np.nan] * 7, (3, 1)), r"report\[0\] holds a number"),
        ("model.var_all", None, "must come together"),
    ],
)
def test_a_damaged_state_is_refused(place, value, message):
    owner = state = to_state(Parameters(), 0, full_model())
    *parents, key = place.split(".")
    for parent in parents:
        owner = owner[parent]
    owner[key] = value
    with pytest.raises(cvsvm.error, match=f"^the pickled SVM: .*{message}"):
        from_state(state)
