"""What the five estimators share: fitting, the fitted attributes and the decision values."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from .. import inputs, training
from ..constants import Solvers, Types
from ..errors import error
from ..model import Model
from ..pairs import Values
from ..parameters import Parameters
from ..report import train_reports
from ..stopping import SOLVED_GAP, stop_rule
from ..svm import SVM
from ..training_set import Prepared, TrainingSet, largest_nu, prepare
from .layout import dense, layout_of, sign_for
from .options import needs_gram_matrix, parameters_of, resolved_gamma

if TYPE_CHECKING:
    from typing_extensions import Self

_FLOATS = (np.float64, np.float32)


def constraints_of(original: type[Any]) -> dict[str, Any]:
    """The parameter ranges of a scikit-learn estimator, with room for more kernels."""
    return {**original._parameter_constraints, "kernel": [str, callable]}


def store_parameters(estimator: BaseEstimator, arguments: dict[str, Any]) -> None:
    """Keep each argument of `__init__` as an attribute, untouched, as scikit-learn requires."""
    for name, value in arguments.items():
        if name != "self":
            setattr(estimator, name, value)


class BaseSVM(BaseEstimator):  # type: ignore[misc]
    """A fitted estimator holds an `SVM` whose class labels are positions in `classes_`.

    With a precomputed or callable kernel it holds the functions' coefficients instead, as a sparse
    matrix that multiplies the table of kernel values.
    """

    _svm_type: ClassVar[int]
    _svm: SVM | None
    _order: NDArray[np.intp]  # The model's vector for each of `support_`.
    _exact_vectors: NDArray[np.float64] | None  # The support vectors, if X was not float32.
    support_: NDArray[np.int32]
    intercept_: NDArray[np.float64]
    fit_status_: int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_svm")

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve the problem to `tol`. `sample_weight` scales each sample's bound."""
        self._validate_params()
        before = dict(vars(self))
        try:
            self._fit(X, y, sample_weight)
        except BaseException:  # Otherwise the new classes could be left with the old model.
            self.__dict__ = before
            raise
        return self

    @property
    def support_vectors_(self) -> NDArray[np.float64]:
        """The support vectors, grouped by class; empty for a precomputed or callable kernel."""
        check_is_fitted(self)
        if self._svm is None:
            return np.empty((0, 0))
        if self._exact_vectors is not None:
            return self._exact_vectors
        return self._svm._trained_model().support_vectors[self._order].astype(np.float64)

    @property
    def coef_(self) -> NDArray[np.float64]:
        """For the linear kernel, the weights of each decision function. They are read-only."""
        check_is_fitted(self)
        if self.kernel != "linear" or self._svm is None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        weights = sign_for(self._class_count) * self._svm.getLinearWeights()[0]
        weights.flags.writeable = False
        return weights

    @property
    def _class_count(self) -> int:
        return len(getattr(self, "classes_", ()))

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> None:
        validate_data(self, X, y, skip_check_array=True)
        if callable(self.kernel):  # It may take anything: strings, graphs.
            self._fit_samples, X = X, check_array(dense(self.kernel(X, X)), dtype=_FLOATS)
        else:
            X = check_array(X, dtype=_FLOATS, ensure_all_finite=False, estimator=self)
        samples = inputs.as_samples(X, name="X")
        responses = self._responses(y)
        check_consistent_length(X, responses)

        is_gram = needs_gram_matrix(self.kernel)
        self._gamma = 1.0 if is_gram else resolved_gamma(self, X)
        parameters = parameters_of(self, self._svm_type, self._gamma)
        if is_gram:
            samples, parameters = _by_look_up(samples, parameters)
        parameters = parameters.checked()
        data = TrainingSet(samples, responses, _weights(sample_weight, len(samples)))
        prepared = prepare(data, parameters)
        _require_feasible(parameters, prepared)

        rule = stop_rule(parameters.criteria, Solvers.SOLVER_AUTO)
        model = self._completed(training.fit(data, prepared, parameters, rule), prepared)
        self._adopt(model, is_gram)
        self.shape_fit_ = X.shape
        if X.dtype == np.float64 and not is_gram:
            self._exact_vectors = X[self.support_]
        if self.fit_status_:
            warnings.warn(
                f"Solver terminated early (max_iter={self.max_iter}), short of tol. Scale the "
                "features, lower C or raise max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _responses(self, y: Any) -> NDArray[Any] | None:
        targets = check_array(column_or_1d(y, warn=True), ensure_2d=False, input_name="y")
        return np.asarray(targets)

    def _completed(self, model: Model, data: Prepared) -> Model:
        """The model with whatever a subclass adds to it."""
        return model

    def _adopt(self, model: Model, is_gram: bool = False) -> None:
        """Set the fitted attributes, but for those that a model from a file cannot supply."""
        self._svm = None if is_gram else SVM._holding(model)
        self._exact_vectors = None
        self.intercept_ = -sign_for(self._class_count) * model.functions.rho

        vectors, functions = model.support_vectors, model.support_functions
        if functions is not None:
            layout = layout_of(functions, len(vectors), self._class_count)
            self._order, self.n_support_, self.dual_coef_ = layout
            if model.support_indices is not None:
                self.support_ = model.support_indices[layout.order]
        if is_gram:
            assert functions is not None
            assert model.support_indices is not None
            self._gram_columns, self._rho = model.support_indices, functions.rho
            entries = functions.alpha, functions.index, functions.starts
            self._coefficients = sparse.csr_array(entries, (len(functions), len(vectors)))

        if (reports := train_reports(model)) is not None:
            steps = np.array([min(report.steps, 2**31 - 1) for report in reports], np.int32)
            self.n_iter_ = steps if self._class_count else int(steps[0])
            goal = max(self.tol, SOLVED_GAP)
            self.fit_status_ = int(any(report.gap > goal for report in reports))

    def _queries(self, X: Any) -> NDArray[Any]:
        """Check X, and return what `_decide` takes."""
        if self._is_plain(X):
            return X  # type: ignore[no-any-return]
        check_is_fitted(self)
        if self._svm is None and callable(self.kernel):
            X = check_array(dense(self.kernel(X, self._fit_samples)), dtype=_FLOATS)
            if X.shape[1] != self.shape_fit_[0]:
                raise error(f"the kernel must return {self.shape_fit_[0]} columns: {X.shape}")
            return np.asarray(X)
        return np.asarray(validate_data(self, X, dtype=_FLOATS, reset=False))

    def _is_plain(self, X: Any) -> bool:
        """Whether the engine's own checks will do. scikit-learn's can outlast the prediction."""
        return (
            getattr(self, "_svm", None) is not None
            and type(X) is np.ndarray
            and X.dtype.kind == "f"
            and X.shape[1:] == (self.n_features_in_,)
            and len(X) > 0
            and not hasattr(self, "feature_names_in_")
        )

    def _decide(self, queries: NDArray[Any]) -> Values:
        """Every function's value, with OpenCV's sign."""
        if self._svm is not None:
            return self._svm.decisionFunction(queries)
        values: Values = (self._coefficients @ queries[:, self._gram_columns].T).T - self._rho
        return values


def _by_look_up(
    gram: NDArray[np.float32], parameters: Parameters
) -> tuple[NDArray[np.float32], Parameters]:
    """Stand each sample's row number in for it, with a kernel that looks the numbers up."""
    if gram.shape[0] != gram.shape[1]:
        raise error(f"Precomputed matrix must be a square matrix, but is {gram.shape}")

    def look_up(a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float32]:
        return gram[a.astype(np.intp), b.astype(np.intp).T]

    numbers = np.arange(len(gram), dtype=np.float32)[:, None]
    return numbers, parameters.but(custom_kernel=look_up)


def _weights(sample_weight: Any, count: int) -> NDArray[np.float64] | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, np.float64)
    if weights.ndim > 1:
        raise error(f"sample_weight must be a vector, but has the shape {weights.shape}")
    return inputs.as_weights(weights if weights.ndim else [weights] * count, count, "sample_weight")


def _require_feasible(parameters: Parameters, data: Prepared) -> None:
    if parameters.svm_type == Types.NU_SVC:
        limit = largest_nu(data.class_sizes())
        if parameters.nu > limit:
            raise error(f"specified nu is infeasible; the largest feasible nu is {limit:.6g}")
