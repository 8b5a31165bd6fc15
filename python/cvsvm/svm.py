"""cv2.ml.SVM: the parameter search, and the parts of a trained model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs, search, selection
from .algorithm import Algorithm
from .constants import KernelTypes, ParamTypes, Solvers, Types
from .errors import ASSERTION, error
from .insight import Insight
from .model import Functions
from .overloads import call_form
from .param_grid import ParamGrid, default_grid, grid_values
from .progress import Progress
from .settings import Settings
from .stat_model import delivered
from .train_data import TrainData
from .training_set import TrainingSet

if TYPE_CHECKING:
    from typing_extensions import Self


class SVM(Settings, Insight):
    """A support vector machine with cv2.ml.SVM's methods and cv::ml::SVM's constants."""

    __module__ = "cvsvm"

    Types = Types
    C_SVC = Types.C_SVC
    NU_SVC = Types.NU_SVC
    ONE_CLASS = Types.ONE_CLASS
    EPS_SVR = Types.EPS_SVR
    NU_SVR = Types.NU_SVR

    KernelTypes = KernelTypes
    CUSTOM = KernelTypes.CUSTOM
    LINEAR = KernelTypes.LINEAR
    POLY = KernelTypes.POLY
    RBF = KernelTypes.RBF
    SIGMOID = KernelTypes.SIGMOID
    CHI2 = KernelTypes.CHI2
    INTER = KernelTypes.INTER

    ParamTypes = ParamTypes
    C = ParamTypes.C
    GAMMA = ParamTypes.GAMMA
    P = ParamTypes.P
    NU = ParamTypes.NU
    COEF = ParamTypes.COEF
    DEGREE = ParamTypes.DEGREE

    SOLVER_AUTO = Solvers.SOLVER_AUTO
    SOLVER_OPENCV = Solvers.SOLVER_OPENCV

    _scores: NDArray[np.void] | None = None

    @classmethod
    def create(cls) -> Self:
        """Return an untrained C_SVC with the RBF kernel."""
        return cls()

    @staticmethod
    def getDefaultGrid(param_id: int) -> ParamGrid:
        """Return the grid that `trainAuto` searches by default for one of `SVM.ParamTypes`."""
        return default_grid(param_id)

    getDefaultGridPtr = getDefaultGrid

    @overload
    def trainAuto(
        self,
        samples: ArrayLike,
        layout: int,
        responses: ArrayLike | None,
        kFold: int = 10,
        Cgrid: ParamGrid | None = None,
        gammaGrid: ParamGrid | None = None,
        pGrid: ParamGrid | None = None,
        nuGrid: ParamGrid | None = None,
        coeffGrid: ParamGrid | None = None,
        degreeGrid: ParamGrid | None = None,
        balanced: bool = False,
        *,
        progress: Progress = None,
    ) -> bool: ...
    @overload
    def trainAuto(
        self,
        data: TrainData,
        kFold: int = 10,
        Cgrid: ParamGrid | None = None,
        gammaGrid: ParamGrid | None = None,
        pGrid: ParamGrid | None = None,
        nuGrid: ParamGrid | None = None,
        coeffGrid: ParamGrid | None = None,
        degreeGrid: ParamGrid | None = None,
        balanced: bool = False,
        *,
        progress: Progress = None,
    ) -> bool: ...
    def trainAuto(self, *args: Any, **kwargs: Any) -> bool:
        """Choose the parameters by cross-validation, and train with the best.

        The arguments are `samples, layout, responses`, or a TrainData, and then `kFold=10, Cgrid,
        gammaGrid, pGrid, nuGrid, coeffGrid, degreeGrid, balanced=False`. A grid that is left out is
        the default one, and a grid whose step is 1 keeps the current value. `balanced` gives each
        fold its share of both classes of a two-class problem.
        """
        is_train_data = "data" in kwargs or (args and selection.is_train_data(args[0]))
        form = self._search_train_data if is_train_data else self._search_arrays
        return call_form("trainAuto", form, args, kwargs)

    def getTrainAutoScores(self) -> NDArray[np.void] | None:
        """The table of the latest `trainAuto`, with a row for each candidate.

        Its fields are C, gamma, p, nu, coef0, degree and error, which is NaN for a candidate that
        could not be trained.
        """
        return None if self._scores is None else self._scores.copy()

    def getSupportVectors(self) -> NDArray[np.float32] | None:
        """The support vectors; for a LINEAR model, one weight vector for each decision function."""
        return None if (model := self._model) is None else model.vectors.copy()

    def getUncompressedSupportVectors(self) -> NDArray[np.float32] | None:
        """The support vectors that a LINEAR model's weight vectors were made from, or else None."""
        if (model := self._model) is None or model.uncompressed_vectors is None:
            return None
        return model.uncompressed_vectors.copy()

    def getSupportIndices(self) -> NDArray[np.int32] | None:
        """The training row of each (uncompressed) support vector. None if a file lacked them."""
        if (model := self._model) is None or model.support_indices is None:
            return None
        return model.support_indices.copy()

    def getDualCoefficients(self) -> NDArray[np.float64] | None:
        """The signed coefficients, as a matrix of decision functions by support vectors.

        For a LINEAR model the columns are the uncompressed vectors. If OpenCV saved such a model
        the coefficients are lost, and the result is None.
        """
        if (model := self._model) is None or model.support_functions is None:
            return None
        return _dense(model.support_functions, len(model.support_vectors))

    def getDecisionFunction(
        self,
        i: int,
        alpha: NDArray[np.float64] | None = None,
        svidx: NDArray[np.int32] | None = None,
    ) -> tuple[float, NDArray[np.float64] | None, NDArray[np.int32] | None]:
        """Return `(rho, alpha, svidx)`: function i is the sum of alpha K(sv[svidx], x), less rho.

        The functions of a classifier are for the class pairs (0, 1), (0, 2), ..., (1, 2), ...,
        and a positive value means the first of the pair.
        """
        functions = self._trained_model().functions
        if not 0 <= (i := inputs.as_int(i, "i")) < len(functions):
            raise error(f"i must be from 0 to {len(functions) - 1}, but is {i}", ASSERTION)
        rho, entries = float(functions.rho[i]), functions.entries(i)
        if entries.start == entries.stop:
            return rho, None, None
        return (
            rho,
            delivered(functions.alpha[None, entries].copy(), alpha),
            delivered(functions.index[None, entries].copy(), svidx),
        )

    def _search_arrays(
        self, samples: ArrayLike, layout: int, responses: Any, *args: Any, **kwargs: Any
    ) -> bool:
        chosen = self._from_arrays(samples, layout, responses)
        return call_form("trainAuto", self._search, (chosen, *args), kwargs)

    def _search_train_data(self, data: TrainData, *args: Any, **kwargs: Any) -> bool:
        return call_form("trainAuto", self._search, (self._from_train_data(data), *args), kwargs)

    def _search(
        self,
        data: TrainingSet,
        /,
        kFold: int = 10,
        Cgrid: ParamGrid | None = None,
        gammaGrid: ParamGrid | None = None,
        pGrid: ParamGrid | None = None,
        nuGrid: ParamGrid | None = None,
        coeffGrid: ParamGrid | None = None,
        degreeGrid: ParamGrid | None = None,
        balanced: bool = False,
        *,
        progress: Progress = None,
    ) -> bool:
        def values(grid: ParamGrid | None, param_id: int, name: str) -> list[float] | None:
            return grid_values(default_grid(param_id) if grid is None else grid, name)

        grids = {
            "C": values(Cgrid, ParamTypes.C, "Cgrid"),
            "gamma": values(gammaGrid, ParamTypes.GAMMA, "gammaGrid"),
            "p": values(pGrid, ParamTypes.P, "pGrid"),
            "nu": values(nuGrid, ParamTypes.NU, "nuGrid"),
            "coef0": values(coeffGrid, ParamTypes.COEF, "coeffGrid"),
            "degree": values(degreeGrid, ParamTypes.DEGREE, "degreeGrid"),
        }
        folds, balanced = inputs.as_int(kFold, "kFold"), inputs.as_flag(balanced, "balanced")
        model, self._scores = search.search(
            data, self._parameters, self._solver, grids, folds, balanced, progress
        )
        return self._accept(model)


Algorithm._loaded_class = SVM


def _dense(functions: Functions, vector_count: int) -> NDArray[np.float64]:
    owners = np.repeat(np.arange(len(functions)), np.diff(functions.starts))
    coefficients = np.zeros((len(functions), vector_count))
    np.add.at(coefficients, (owners, functions.index), functions.alpha)
    return coefficients
