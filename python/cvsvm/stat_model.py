"""cv2.ml.StatModel: training, and measuring the error. `predict` is the extension's own."""

from __future__ import annotations

from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs, selection, training
from .algorithm import Algorithm
from .constants import Flags
from .errors import error
from .model import Model
from .overloads import call_form
from .progress import Progress
from .train_data import TrainData
from .training_set import TrainingSet

_Item = TypeVar("_Item", bound=np.generic)


class StatModel(Algorithm):
    """Something that can be trained and can then predict."""

    __module__ = "cvsvm"

    Flags = Flags
    RAW_OUTPUT = Flags.RAW_OUTPUT
    UPDATE_MODEL = Flags.UPDATE_MODEL
    COMPRESSED_INPUT = Flags.COMPRESSED_INPUT
    PREPROCESSED_INPUT = Flags.PREPROCESSED_INPUT

    @overload
    def train(
        self,
        samples: ArrayLike,
        layout: int,
        responses: ArrayLike | None,
        *,
        progress: Progress = None,
    ) -> bool: ...
    @overload
    def train(self, trainData: TrainData, flags: int = 0, *, progress: Progress = None) -> bool: ...
    def train(self, *args: Any, progress: Progress = None, **kwargs: Any) -> bool:
        """train(samples, layout, responses) or train(trainData, flags=0): train a new model.

        Returns False, with a warning, if nu is infeasible. Then, or after an exception, the
        previous model and parameters stand. On success, parameters that the type and kernel do not
        use are reset, as in cv2. `flags` has no effect on an SVM.
        """
        is_train_data = "trainData" in kwargs or (args and selection.is_train_data(args[0]))
        form = self._from_train_data if is_train_data else self._from_arrays
        data = call_form("train", form, args, kwargs)
        return self._accept(training.train(data, self._parameters, self._solver, progress))

    def calcError(
        self, data: TrainData, test: bool, resp: NDArray[np.float32] | None = None
    ) -> tuple[float, NDArray[np.float32]]:
        """Return the error on the test or the training samples, and the predictions.

        The error is the percentage wrong for a classifier and the mean squared error otherwise,
        both weighted by the sample weights. Without a split, the training samples are used.
        """
        model = self._trained_model()
        chosen = selection.evaluation_set(data, inputs.as_flag(test, "test"), model)
        truth = inputs.as_targets(chosen.responses, len(chosen.samples))
        if chosen.weights is not None and not chosen.weights.any():
            raise error("the error is undefined, since every sample's weight is zero")
        _, predictions = self.predict(chosen.samples)
        residuals = predictions[:, 0].astype(np.float64) - truth
        losses = 100.0 * (residuals != 0) if model.parameters.is_classifier else residuals**2
        mean = np.average(losses, weights=chosen.weights)
        return float(np.float32(mean)), delivered(predictions, resp)

    def isTrained(self) -> bool:
        """Whether there is a model."""
        return self._model is not None

    def isClassifier(self) -> bool:
        """Whether the type is C_SVC, NU_SVC or ONE_CLASS."""
        return self._parameters.is_classifier

    def getVarCount(self) -> int:
        """The number of features that the model uses; 0 before the first training."""
        return self._var_count

    def _queries(self, samples: object) -> NDArray[np.float32]:
        """The extension calls this with whatever it cannot predict on as it is."""
        return inputs.as_queries(samples, self._trained_model())

    def _from_arrays(self, samples: ArrayLike, layout: int, responses: Any) -> TrainingSet:
        return TrainingSet(inputs.as_samples(samples, layout), responses)

    def _from_train_data(self, trainData: TrainData, flags: int = 0) -> TrainingSet:
        inputs.as_int(flags, "flags")
        return selection.training_set(trainData, self._parameters)

    def _accept(self, model: Model | None) -> bool:
        if model is not None:
            self._adopt(model)
        return model is not None


def delivered(result: NDArray[_Item], target: object) -> NDArray[_Item]:
    """Follow cv2's rule for an output argument: it is filled if it has the right shape and type."""
    if (
        isinstance(target, np.ndarray)
        and (target.shape, target.dtype) == (result.shape, result.dtype)
        and target.flags.writeable
    ):
        target[...] = result
        return target
    return result
