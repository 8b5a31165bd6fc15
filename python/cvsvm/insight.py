"""What cv2's SVM does not offer: scores, probabilities, and ways to look inside a model."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, calibration, explanation, inputs, linear, pairs, report, selection
from .constants import Types
from .errors import ASSERTION, error
from .explanation import Explanation
from .model import Model
from .overloads import call_form
from .probability import class_probabilities
from .progress import Progress, reporting
from .report import TrainReport
from .stat_model import StatModel
from .train_data import TrainData


class Insight(StatModel):
    """The part of `SVM` that goes beyond OpenCV's. None of it changes what `predict` returns."""

    def getClassLabels(self) -> NDArray[np.int32] | None:
        """The labels of a trained C_SVC or NU_SVC, in the order of the columns for classes."""
        if (model := self._model) is None or model.class_labels is None:
            return None
        return model.class_labels.copy()

    def decisionFunction(self, samples: ArrayLike, perClass: bool = False) -> NDArray[np.float64]:
        """Return a row for each sample, with the value of each decision function.

        A classifier has one for each pair of classes, (0, 1), (0, 2), ..., (1, 2), ..., which is
        positive for the first. With `perClass` there is a score for each class instead: its votes,
        plus or minus under a third of a vote for how clearly it won or lost.
        """
        if not inputs.as_flag(perClass, "perClass"):
            return self._decide(samples)
        count = _class_count(self._trained_model(), "perClass")
        return pairs.by_class(self._queries(samples), count, self._decide, pairs.class_scores)

    @overload
    def calibrate(
        self,
        samples: ArrayLike,
        layout: int,
        responses: ArrayLike,
        *,
        kFold: int = 5,
        seed: int = 0,
        heldOut: bool = False,
        progress: Progress = None,
    ) -> None: ...
    @overload
    def calibrate(
        self,
        trainData: TrainData,
        *,
        kFold: int = 5,
        seed: int = 0,
        heldOut: bool = False,
        progress: Progress = None,
    ) -> None: ...
    def calibrate(
        self,
        *args: Any,
        kFold: int = 5,
        seed: int = 0,
        heldOut: bool = False,
        progress: Progress = None,
        **kwargs: Any,
    ) -> None:
        """calibrate(samples, layout, responses) or calibrate(trainData): enable `predictProba`.

        Pass what the model was trained on. It is cross-validated with the model's parameters, in
        `kFold` stratified folds that `seed` shuffles, and a sigmoid is fitted to the values of each
        class pair. With `heldOut`, pass samples that the model has not seen (of a TrainData, the
        test samples are used), and nothing is retrained. Training again drops the calibration.
        """
        model = self._trained_model()
        _class_count(model, "calibrate")
        k_fold, seed = inputs.as_int(kFold, "kFold"), inputs.as_int(seed, "seed")
        held_out = inputs.as_flag(heldOut, "heldOut")

        def from_train_data(trainData: TrainData) -> Any:
            return selection.evaluation_set(trainData, held_out, model)

        is_train_data = "trainData" in kwargs or (args and selection.is_train_data(args[0]))
        form = from_train_data if is_train_data else self._from_arrays
        data = calibration.labelled_for(model, call_form("calibrate", form, args, kwargs))

        def decide(rows: NDArray[np.int32]) -> NDArray[np.float64]:
            return self._decide(data.samples[rows])

        with reporting(progress, "calibrate") as tell:
            if held_out:
                sigmoids = calibration.held_out_sigmoids(data, decide)
            else:
                sigmoids = calibration.cross_validated_sigmoids(
                    data, model.parameters.checked(), decide, k_fold, seed, tell
                )
        self._model = replace(model, calibration=sigmoids)

    def isCalibrated(self) -> bool:
        """Whether `predictProba` can be used."""
        return (model := self._model) is not None and model.calibration is not None

    def predictProba(self, samples: ArrayLike) -> NDArray[np.float64]:
        """Return a row for each sample, with the probability of each of `getClassLabels()`.

        Near a boundary the likeliest class can differ from the one that `predict` votes for.
        """
        model = self._trained_model()
        count = _class_count(model, "predictProba")
        if model.calibration is None:
            raise error("the model is not calibrated; call calibrate after train", ASSERTION)
        combine = partial(class_probabilities, model.calibration)
        return pairs.by_class(self._queries(samples), count, self._decide, combine)

    def getTrainReport(self) -> list[TrainReport] | None:
        """How each function's solve ended. None if untrained, or if OpenCV saved the model."""
        return None if (model := self._model) is None else report.train_reports(model)

    def getLinearWeights(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return a LINEAR model's `(w, b)`, such that `decisionFunction(x)` is `x @ w.T + b`.

        A feature that `varIdx` left out has the weight 0.
        """
        return linear.hyperplanes(self._trained_model())

    def getHOGDetector(
        self, positiveLabel: float = 1, negativeLabel: float | None = None
    ) -> NDArray[np.float32]:
        """Return the vector for `HOGDescriptor.setSVMDetector` that finds `positiveLabel`.

        The model must be LINEAR, with two classes at most. A regressor's score is zero halfway
        between its two targets, so give `negativeLabel` too unless it is `-positiveLabel`.
        """
        positive = _as_label(positiveLabel, "positiveLabel")
        if negativeLabel is not None:
            negativeLabel = _as_label(negativeLabel, "negativeLabel")
        return linear.hog_detector(self._trained_model(), positive, negativeLabel)

    def kernelMatrix(self, a: ArrayLike, b: ArrayLike | None = None) -> NDArray[np.float32]:
        """Return K(a[i], b[j]) for the kernel as it is now set. `b` is `a` by default.

        No training is needed. A trained SVM reads the samples as `predict` does.
        """
        parameters = self._parameters.but(svm_type=Types.C_SVC, C=1.0).checked()
        left = self._kernel_rows(a, "a")
        right = left if b is None else self._kernel_rows(b, "b")
        if left.shape[1] != right.shape[1]:
            raise error(f"a has {left.shape[1]} columns, but b has {right.shape[1]}", ASSERTION)
        return _core.kernel_matrix(parameters, left, right)

    def explain(
        self, sample: ArrayLike, labels: tuple[int, int] | None = None, byFeature: bool = False
    ) -> Explanation:
        """Return the support vectors that one sample's decision leans on, and how much.

        Of a classifier's functions, that of the two `labels` is explained: by default the predicted
        class and its closest rival. With `byFeature`, and always if OpenCV saved it, a LINEAR model
        is explained by its features.
        """
        model, row = self._trained_model(), self._queries(sample)
        if len(row) != 1:
            raise error(f"explain takes one sample, but got {len(row)}", ASSERTION)
        if labels is not None:
            first, second = inputs.as_labels(labels, 2, "labels").tolist()
            labels = first, second
        values = self._decide(row)[0]
        q = explanation.deciding_function(model, values, labels)
        by_feature = inputs.as_flag(byFeature, "byFeature")
        return explanation.explain(model, row, q, float(values[q]), by_feature)

    def __repr__(self) -> str:
        kind = type(self)
        return (
            f"<{kind.__module__}.{kind.__name__} {report.summary(self._parameters, self._model)}>"
        )

    def _kernel_rows(self, samples: ArrayLike, name: str) -> NDArray[np.float32]:
        if self._model is not None:
            return self._queries(samples)
        return inputs.as_samples(np.atleast_2d(inputs.as_real_array(samples, name)), name=name)


def _as_label(label: object, name: str) -> float:
    """A bool is a label, since training takes them."""
    return float(label) if isinstance(label, bool | np.bool_) else inputs.as_float(label, name)


def _class_count(model: Model, user: str) -> int:
    if model.class_labels is None:
        kind = Types(model.parameters.svm_type).name
        raise error(f"{user} needs C_SVC or NU_SVC, but the model is {kind}", ASSERTION)
    return len(model.class_labels)
