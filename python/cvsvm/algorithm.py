"""cv2.Algorithm: the state of an SVM, and the ways to store it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, ClassVar

from . import _core, storage
from .constants import Solvers
from .errors import ASSERTION, PARSE_ERROR, error
from .model import Model
from .parameters import Parameters

if TYPE_CHECKING:
    from typing_extensions import Self


class Algorithm(_core.Predictor):
    """Parameters, a solver and perhaps a trained model.

    The parameters and the model are immutable values that a call replaces only once it has
    succeeded. The model has its own parameters, so a setter never changes what it predicts.
    """

    __module__ = "cvsvm"

    _parameters: Parameters = Parameters()
    _solver: int = Solvers.SOLVER_AUTO  # `install` may change this default.
    _var_count = 0  # As in cv2, this outlives `clear`.
    _loaded_class: ClassVar[type[Any]]  # SVM: C++'s `StatModel::load<SVM>` is `StatModel.load`.

    @classmethod
    def load(
        cls,
        filepath: str | os.PathLike[str],
        objname: str | None = None,
        legacySigmoid: bool = False,
    ) -> Self:
        """Return a new SVM from a model file: the node called `objname`, or else the first.

        Set `legacySigmoid` for a SIGMOID model trained before OpenCV 3.4.6 or 4.1, whose kernel
        had the opposite sign.
        """
        return cls._holding(storage.load_model(filepath, objname, legacySigmoid))

    @classmethod
    def loadFromString(
        cls, strModel: str, objname: str | None = None, legacySigmoid: bool = False
    ) -> Self:
        """Return a new SVM from the text of a model file; see `load`."""
        return cls._holding(storage.model_from_string(strModel, objname, legacySigmoid))

    def read(self, fn: Any, legacySigmoid: bool = False) -> None:
        """Replace this SVM with the one in a FileNode, ours or cv2's; see `load`."""
        self._adopt(storage.read_model(fn, legacySigmoid))

    def save(self, filename: str | os.PathLike[str]) -> None:
        """Write the model as XML, JSON or, for any other extension, YAML. `.gz` compresses it."""
        storage.save_model(self._model_to_save(), filename)

    def saveToString(self, format: str = "xml") -> str:
        """Return the text of a model file, in the format "xml", "yaml" or "json"."""
        return storage.model_to_string(self._model_to_save(), format)

    def write(self, fs: Any, name: str | None = None) -> None:
        """Write the model into a FileStorage, ours or cv2's: under `name`, or at the top level."""
        storage.write_model(self._model_to_save(), fs, name)

    def clear(self) -> None:
        """Drop the model and keep the parameters."""
        self._model = None

    def empty(self) -> bool:
        """Whether there is no model."""
        return self._model is None

    def getDefaultName(self) -> str:
        """The name of the node that `save` writes."""
        return storage.DEFAULT_NAME

    def __reduce__(self) -> tuple[Any, ...]:
        # Releases must keep reading this pair. Its second half carries a subclass's attributes.
        attributes = {k: v for k, v in vars(self).items() if k not in ("_parameters", "_solver")}
        state = storage.to_state(self._parameters, self._solver, self._model)
        return type(self), (), (state, attributes)

    def __setstate__(self, pair: tuple[Any, dict[str, Any]]) -> None:
        state, attributes = pair
        self._parameters, self._solver, self._model = storage.from_state(state)
        vars(self).update(attributes)

    @classmethod
    def _holding(cls, model: Model) -> Self:
        svm: Self = cls() if issubclass(cls, cls._loaded_class) else cls._loaded_class()
        svm._adopt(model)
        return svm

    def _adopt(self, model: Model) -> None:
        self._model = model
        self._parameters = model.parameters
        self._var_count = model.var_count

    def _trained_model(self) -> Model:
        if (model := self._model) is None:
            raise error(
                "the SVM is not trained. If you called load, note that it returns a new model: "
                "svm = SVM.load(path)",
                ASSERTION,
            )
        return model

    def _model_to_save(self) -> Model:
        if (model := self._model) is None:
            raise error("the SVM is not trained, so there is no model to save", PARSE_ERROR)
        return model
