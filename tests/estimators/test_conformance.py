"""scikit-learn's own checks, and its SVMs as the oracle for attributes and values."""

import pickle

import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.estimator_checks import check_estimator

import cvsvm.sklearn
from cvsvm.sklearn import SVC, SVR, NuSVC
from support import data
from support.checks import assert_close, recorded_warnings
from support.models import Spec, kernel_matrix

NAMES = ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM")
WORDS = np.array(["pear", "apple", "quince", "fig", "date", "lime", "kiwi", "plum", "yuzu", "nut"])
TABLES = {
    "SVC": ("breast_cancer", "digits"),
    "NuSVC": ("breast_cancer", "wine"),
    "SVR": ("diabetes",),
    "NuSVR": ("diabetes",),
    "OneClassSVM": ("wine",),
}


def table(name):
    d = data.real(name, 120 if name == "wine" else 250)
    samples, test_samples = d.samples.astype(float), d.test_samples[:200].astype(float)
    return samples, d.responses if name == "diabetes" else WORDS[d.responses], test_samples


def both(name, X, y, sample_weight=None, **options):
    return [
        getattr(module, name)(tol=1e-7, **options).fit(X, y, sample_weight)
        for module in (cvsvm.sklearn, sklearn.svm)
    ]


def values(estimator, X):
    return getattr(estimator, "decision_function", estimator.predict)(X)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        *(getattr(cvsvm.sklearn, name)() for name in NAMES),
        SVC(probability=True),
        SVC(kernel="precomputed"),
    ],
    ids=repr,
)
def test_check_estimator(estimator):
    # scikit-learn excuses its own SVMs from these.
    excused = {"check_sample_weight_equivalence_on_dense_data": "it asks for 1e-9, far below tol"}
    if isinstance(estimator, NuSVC):
        excused["check_class_weight_classifiers"] = "class_weight is ignored"
    results = check_estimator(estimator, expected_failed_checks=excused, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("name", NAMES)
def test_parameters_and_defaults(name):
    ours, theirs = (getattr(module, name)().get_params() for module in (cvsvm.sklearn, sklearn.svm))
    assert ours == {"probability": False, **theirs} if "SVC" in name else ours == theirs


@pytest.mark.parametrize(
    "options",
    [{}, {"kernel": "linear"}, {"kernel": "poly", "gamma": "auto", "coef0": 1}],
    ids=["rbf", "linear", "poly"],
)
@pytest.mark.parametrize(("name", "source"), [(n, s) for n in NAMES for s in TABLES[n]])
def test_attributes_and_values(name, source, options):
    X, y, queries = table(source)
    ours, theirs = both(name, X, y, **options)
    assert_close(values(ours, queries), values(theirs, queries), 1e-4)
    assert_close(ours.intercept_, theirs.intercept_, 1e-4)
    assert_array_equal(ours.support_, theirs.support_)
    assert_array_equal(ours.n_support_, theirs.n_support_)
    assert_array_equal(ours.support_vectors_, theirs.support_vectors_)
    assert_close(ours.dual_coef_, theirs.dual_coef_, 5e-3)
    if "SVR" not in name:
        assert_array_equal(ours.predict(queries), theirs.predict(queries))
    if options.get("kernel") == "linear":
        assert_close(ours.coef_, theirs.coef_, 1e-4)
    if name == "OneClassSVM":
        assert_close(ours.score_samples(queries), theirs.score_samples(queries), 1e-4)

    for attribute in (a for a in vars(theirs) if a.endswith("_") and not a.startswith("_")):
        a, b = np.asarray(getattr(ours, attribute)), np.asarray(getattr(theirs, attribute))
        assert (a.shape, a.dtype) == (b.shape, b.dtype), attribute
    assert hasattr(ours, "coef_") == hasattr(theirs, "coef_")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("SVC", {"class_weight": "balanced"}),
        ("SVC", {"class_weight": {"pear": 0.1, "apple": 3}}),
        ("SVC", {"decision_function_shape": "ovo"}),
        ("SVC", {"kernel": "sigmoid", "gamma": 0.02, "coef0": -1}),
        ("SVC", {"C": np.inf}),
        ("NuSVC", {"nu": 0.2}),
        ("SVR", {"epsilon": 0}),
        ("SVR", {"epsilon": 100}),
        ("NuSVR", {"nu": 1, "C": 3}),
        ("OneClassSVM", {"nu": 0.1}),
    ],
    ids=str,
)
def test_options_with_sample_weights(name, options):
    X, y, queries = table("diabetes" if "SVR" in name else "wine")
    ours, theirs = both(name, X, y, np.random.default_rng(0).uniform(0.5, 2, len(X)), **options)
    assert_close(values(ours, queries), values(theirs, queries), 1e-4)
    assert ours.dual_coef_.shape == theirs.dual_coef_.shape


@pytest.mark.parametrize("options", [{"gamma": 0}, {"kernel": "poly", "degree": 0}], ids=str)
def test_constant_kernels(options):
    X, y, queries = table("breast_cancer")
    ours, theirs = both("SVC", X, y, **options)
    assert_close(values(ours, queries), values(theirs, queries), 1e-4)


@pytest.mark.parametrize("name", NAMES)
def test_a_whole_weight_is_a_repeated_sample(name):
    X, y, queries = table(TABLES[name][-1])
    counts = np.arange(len(X)) % 3
    make = getattr(cvsvm.sklearn, name)
    weighted = make(tol=1e-7, gamma=1).fit(X, y, counts)
    repeated = make(tol=1e-7, gamma=1).fit(X.repeat(counts, 0), y.repeat(counts))
    assert_close(values(weighted, queries), values(repeated, queries), 1e-5)
    assert counts[weighted.support_].all()


def test_break_ties():
    d = data.blobs(60, 2, classes=5)
    grid = np.random.default_rng(0).uniform(-1, 2, (3000, 2))
    ours, theirs = both("SVC", *d.train, kernel="linear", C=10, break_ties=True)
    broken = ours.predict(grid)
    assert_array_equal(broken, theirs.predict(grid))
    assert (broken != ours.set_params(break_ties=False).predict(grid)).any()
    with pytest.raises(ValueError, match="break_ties"):
        ours.set_params(break_ties=True, decision_function_shape="ovo").predict(grid)


@pytest.mark.parametrize("kernel", ["chi2", "inter"])
@pytest.mark.parametrize("name", NAMES)
def test_named_callable_and_precomputed_kernels_agree(name, kernel):
    def function(a, b):
        return kernel_matrix(Spec(kernel=kernel.upper(), gamma=0.5), a, b)

    X, y, queries = table("diabetes" if "SVR" in name else "wine")
    called, theirs = both(name, X, y, kernel=function)
    make, expected = getattr(cvsvm.sklearn, name), values(theirs, queries)
    named = make(kernel=kernel, gamma=0.5, tol=1e-7).fit(X, y)
    tabled = pickle.loads(pickle.dumps(make(kernel="precomputed", tol=1e-7).fit(function(X, X), y)))
    assert_close(values(called, queries), expected, 1e-4)
    assert_close(values(named, queries), expected, 1e-4)
    assert_close(values(tabled, function(queries, X)), expected, 1e-4)


def test_a_callable_kernel_takes_any_objects():
    def shared_letters(a, b):
        return np.array([[len(set(x) & set(y)) for y in b] for x in a])

    texts, labels = ["abc", "abd", "acd", "xyz", "xyw", "xzw"], list("AAAXXX")
    estimator = SVC(kernel=shared_letters, probability=True, random_state=0).fit(texts, labels)
    assert list(estimator.predict(["zzy", "bad"])) == ["X", "A"]
    assert list(estimator.predict_proba(["zzy", "bad"]).argmax(axis=1)) == [1, 0]


def test_probabilities_follow_the_setting_and_the_seed():
    X, y, queries = table("wine")
    plain = SVC().fit(X, y)
    assert not hasattr(plain, "predict_proba")
    with pytest.raises(NotFittedError):
        plain.set_params(probability=True).predict_proba(queries)
    first, again, other = (SVC(probability=True, random_state=s).fit(X, y) for s in (1, 1, 2))
    assert_array_equal(first.predict_proba(queries), again.predict_proba(queries))
    assert (first.probA_ != other.probA_).all()
    assert np.mean(first.classes_[first.predict_proba(X).argmax(axis=1)] == y) > 0.95


@pytest.mark.parametrize("max_iter", [-1, 10_000, 10**12])
@pytest.mark.parametrize("tol", [1e-3, 1e-6])
def test_a_fit_is_solved_to_tol(tol, max_iter):
    X, y, _ = table("diabetes")
    with recorded_warnings() as caught:
        estimator = SVR(tol=tol, max_iter=max_iter).fit(X, y)
    assert (caught, estimator.fit_status_) == ([], 0)
    assert cvsvm.sklearn.to_cvsvm(estimator).getTrainReport()[0].gap <= tol


def test_max_iter_cuts_a_fit_short_with_a_warning():
    X, y, _ = table("wine")
    with pytest.warns(ConvergenceWarning, match="max_iter=3"):
        estimator = SVC(max_iter=3).fit(X, y)
    assert (list(estimator.n_iter_), estimator.fit_status_) == ([3, 3, 3], 1)


def test_a_failed_fit_keeps_the_earlier_model():
    X, y, queries = table("wine")
    estimator = NuSVC().fit(X, y)
    before = estimator.predict(queries)
    with pytest.raises(ValueError, match="nu is infeasible"):
        estimator.fit(X[:, :2], np.arange(len(X)) < 3)
    assert_array_equal(estimator.predict(queries), before)
    with pytest.raises(ValueError, match="chi2"):
        SVC(kernel="gaussian").fit(X, y)
    with pytest.raises(ValueError, match="'C' parameter"):
        SVC(C=-1).fit(X, y)


def test_float32_input_gives_the_same_model():
    X, y, queries = table("wine")
    single, double = SVC().fit(X.astype(np.float32), y), SVC().fit(X, y)
    assert_array_equal(single.support_vectors_, double.support_vectors_)
    assert_allclose(values(single, queries), values(double, queries), atol=1e-9)
