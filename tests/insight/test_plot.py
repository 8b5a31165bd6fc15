"""cvsvm.plot, checked through what it leaves on the axes."""

import numpy as np
import pytest
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import cvsvm
from cvsvm import plot
from support import data
from support.checks import support_rows
from support.models import TYPES, Spec, train_cvsvm

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def ax():
    return Figure().subplots()


def marked(ax, label):
    (found,) = (c for c in ax.collections if c.get_label() == label)
    return np.asarray(found.get_offsets())


@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
def test_lines_lie_on_the_boundary_and_the_margins(ax, kernel):
    d = data.blobs(60, 2, spread=0.1)
    svm = train_cvsvm(Spec(kernel=kernel, C=10), *d.train)
    assert plot.decision_regions(svm, *d.train, ax=ax) is ax
    lines = [c for c in ax.collections if isinstance(c, ContourSet)]
    assert sorted(line.levels[0] for line in lines) == [-1, 0, 1]
    for line in lines:
        assert_allclose(svm.decisionFunction(line.get_paths()[0].vertices), *line.levels, atol=1e-3)
    assert_array_equal(marked(ax, "support vectors"), support_rows(svm))
    assert_array_equal(marked(ax, "1"), d.samples[d.responses == 1])


@pytest.mark.parametrize("kind", TYPES)
def test_the_image_is_the_prediction(ax, kind):
    spec = Spec(kind, gamma=5, nu=0.7)
    svm = train_cvsvm(spec, *data.suited_to(spec, 90, 2, classes=3).train)
    plot.decision_regions(svm, ax=ax, xlim=(0, 1), ylim=(0.2, 0.8), resolution=11)
    expected = [[svm.predictOne([x, y]) for x in np.r_[0:1:11j]] for y in np.r_[0.2:0.8:11j]]
    shown = ax.images[0].get_array()
    assert_allclose(1 - shown if kind == "ONE_CLASS" else shown, expected, atol=1e-5)
    assert (ax.images[0].origin, ax.get_ylim()) == ("lower", (0.2, 0.8))


def test_one_feature_is_a_curve_with_its_support_vectors_outside_the_tube(ax):
    d = data.wave(50, 1)
    svm = train_cvsvm(Spec("EPS_SVR"), *d.train)
    plot.decision_regions(svm, *d.train, ax=ax)
    assert_allclose(ax.lines[2].get_ydata() - ax.lines[1].get_ydata(), 0.2)
    x, y = marked(ax, "support vectors").T
    assert len(x) == len(svm.getSupportVectors())
    assert np.abs(svm.decisionFunction(x)[:, 0] - y).min() > 0.099


def test_the_score_map_stars_the_winner(ax):
    d, svm = data.blobs(60), cvsvm.SVM_create()
    svm.trainAuto(d.samples, cvsvm.ROW_SAMPLE, d.responses, 3)
    plot.score_map(svm, ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("C", "gamma")
    assert_array_equal(ax.images[0].get_array().T.ravel(), svm.getTrainAutoScores()["error"])
    column, row = marked(ax, "best")[0].astype(int)
    assert ax.get_xticklabels()[column].get_text() == f"{svm.getC():.3g}"
    assert ax.get_yticklabels()[row].get_text() == f"{svm.getGamma():.3g}"


def test_a_search_of_one_parameter_is_a_line(ax):
    d, svm = data.blobs(60), cvsvm.SVM_create()
    svm.setKernel(cvsvm.SVM_LINEAR)
    svm.trainAuto(d.samples, cvsvm.ROW_SAMPLE, d.responses, 3)
    plot.score_map(svm, ax=ax)
    assert_array_equal(ax.lines[0].get_ydata(), svm.getTrainAutoScores()["error"])
    with pytest.raises(cvsvm.error, match="'cost'"):
        plot.score_map(svm, "cost", ax=ax)


def test_bad_calls_name_the_cause(ax):
    svm = train_cvsvm(Spec(), *data.blobs().train)
    with pytest.raises(cvsvm.error, match="has 6"):
        plot.decision_regions(svm, ax=ax)
    with pytest.raises(cvsvm.error, match="trainAuto"):
        plot.score_map(svm, ax=ax)
    with pytest.raises(TypeError, match="to_cvsvm"):
        plot.decision_regions(object(), ax=ax)
