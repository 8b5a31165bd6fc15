"""cv2.ml.TrainData: samples and responses, with a choice of rows and features and a test split."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .constants import INT_MAX, MISSING_VALUE, SampleTypes, VariableTypes
from .csv_table import read_csv
from .errors import ASSERTION, error
from .inputs import take
from .rng import theRNG

Array = NDArray[Any]
Indices = NDArray[np.int32]

_CATEGORICAL = VariableTypes.VAR_CATEGORICAL


class TrainData:
    """A data set for `train`, `trainAuto` and `calcError`. It refers to the caller's arrays.

    `varIdx` and `sampleIdx` are indices, or bool or uint8 masks. `varType` has an entry for each
    feature and one for the response; by default only integer responses are categorical. Getters
    return None for whatever is absent.
    """

    __module__ = "cvsvm"

    def __init__(
        self,
        samples: ArrayLike,
        layout: int,
        responses: ArrayLike | None,
        varIdx: ArrayLike | None = None,
        sampleIdx: ArrayLike | None = None,
        sampleWeights: ArrayLike | None = None,
        varType: ArrayLike | None = None,
    ) -> None:
        self._layout = inputs.as_layout(layout)
        self._samples = inputs.as_matrix(samples, layout)
        count, width = self._by_row(self._samples).shape

        responses, varIdx, sampleIdx, sampleWeights, varType = map(
            _unless_placeholder, (responses, varIdx, sampleIdx, sampleWeights, varType)
        )

        # Arrays keep the shape that they came in, since cv2's getters return them that way.
        self._responses = None if responses is None else _as_responses(responses)
        self._var_idx = None if varIdx is None else _as_features(varIdx, width)
        self._sample_idx = None if sampleIdx is None else _as_rows(sampleIdx, count)
        self._weights = None
        if sampleWeights is not None:
            self._weights = inputs.as_real_array(sampleWeights, "sampleWeights")
            inputs.as_weights(inputs.as_vector(self._weights, count, "sampleWeights"), count)
        self._var_type = _as_types(varType, width, self._response_rows())

        self._train_idx = self._sample_idx
        self._test_idx: Indices | None = None
        self._missing: NDArray[np.uint8] | None = None
        self._symbol_flags: NDArray[np.uint8] | None = None
        self._names: list[str] = []

    @staticmethod
    def create(
        samples: ArrayLike,
        layout: int,
        responses: ArrayLike | None,
        varIdx: ArrayLike | None = None,
        sampleIdx: ArrayLike | None = None,
        sampleWeights: ArrayLike | None = None,
        varType: ArrayLike | None = None,
    ) -> TrainData:
        """Make a data set; see the class."""
        return TrainData(samples, layout, responses, varIdx, sampleIdx, sampleWeights, varType)

    @staticmethod
    def loadFromCSV(
        filename: str | os.PathLike[str],
        headerLineCount: int,
        responseStartIdx: int = -1,
        responseEndIdx: int = -1,
        varTypeSpec: str = "",
        delimiter: str = ",",
        missch: str = "?",
    ) -> TrainData:
        """Read a UTF-8 table with a sample on each line, after `headerLineCount` lines.

        The responses are the columns from `responseStartIdx` (-1: the last; -2: there are none) up
        to `responseEndIdx` (-1: just one). `varTypeSpec`, such as "ord[0-3]cat[4]", gives each
        column's type; by default words and whole-number responses are categorical. Words become
        the codes 1, 2, ..., which `getNames` lists. `missch` or an empty cell is a missing value.
        """
        table = read_csv(
            filename,
            inputs.as_int(headerLineCount, "headerLineCount"),
            inputs.as_int(responseStartIdx, "responseStartIdx"),
            inputs.as_int(responseEndIdx, "responseEndIdx"),
            varTypeSpec,
            delimiter,
            missch,
        )
        data = TrainData(table.samples, 0, table.responses, varType=table.categorical[None])
        missing = table.samples == MISSING_VALUE
        data._missing = missing.astype(np.uint8) * np.uint8(255) if missing.any() else None
        data._symbol_flags = table.symbolic.astype(np.uint8)[None]
        data._names = table.words
        return data

    @staticmethod
    def missingValue() -> float:
        """The number that stands for a missing value: the largest float32."""
        return MISSING_VALUE

    @staticmethod
    def getSubVector(vec: ArrayLike, idx: ArrayLike | None) -> Array:
        """The indexed elements of a vector: a row if it is a row, otherwise a column."""
        array = inputs.as_real_array(vec, "vec")
        return TrainData.getSubMatrix(array, idx, int(array.ndim == 2 and len(array) == 1))

    @staticmethod
    def getSubMatrix(matrix: ArrayLike, idx: ArrayLike | None, layout: int) -> Array:
        """The indexed rows (ROW_SAMPLE) or columns (COL_SAMPLE) of a matrix."""
        array = inputs.as_matrix(matrix, layout, "matrix")
        if idx is None:
            return array
        return array.take(inputs.as_indices(idx, array.shape[layout], "idx"), axis=layout)

    def getLayout(self) -> int:
        """ROW_SAMPLE or COL_SAMPLE."""
        return self._layout

    def getNSamples(self) -> int:
        """The number of samples that `sampleIdx` selects."""
        return self._count(self._sample_idx)

    def getNTrainSamples(self) -> int:
        """The number of training samples."""
        return self._count(self._train_idx)

    def getNTestSamples(self) -> int:
        """The number of test samples."""
        return 0 if self._test_idx is None else self._test_idx.size

    def getNVars(self) -> int:
        """The number of features that `varIdx` selects."""
        return self.getNAllVars() if self._var_idx is None else self._var_idx.size

    def getNAllVars(self) -> int:
        """The number of features, selected or not."""
        return int(self._samples.shape[1 - self._layout])

    def getSamples(self) -> Array:
        """All the samples, as given."""
        return self._samples

    def getTrainSamples(
        self, layout: int = 0, compressSamples: bool = True, compressVars: bool = True
    ) -> Array:
        """The training samples in `layout`. Turning a flag off keeps all rows, or all features."""
        rows = _flat(self._train_idx) if compressSamples else None
        features = _flat(self._var_idx) if compressVars else None
        chosen = take(self._by_row(self._samples), rows, features)
        return np.ascontiguousarray(chosen.T if inputs.as_layout(layout) else chosen)

    def getTestSamples(self) -> Array | None:
        """The test samples, with all their features, in the layout given."""
        if self._test_idx is None:
            return None
        return self.getSubMatrix(self._samples, self._test_idx, self._layout)

    def getMissing(self) -> NDArray[np.uint8] | None:
        """A mask of the values that a CSV file lacked."""
        return _copy(self._missing)

    def getResponses(self) -> Array | None:
        """All the responses, as given."""
        return self._responses

    def getTrainResponses(self) -> Array | None:
        """The responses of the training samples."""
        if self._train_idx is None:
            return self._responses
        return self._for_training(self._response_rows())

    def getTestResponses(self) -> Array | None:
        """The responses of the test samples."""
        return self._for_test(self._response_rows())

    def getResponseType(self) -> int:
        """VAR_CATEGORICAL for a single categorical response, otherwise VAR_ORDERED."""
        return int(self._var_type.ravel()[self.getNAllVars() :].tolist() == [_CATEGORICAL])

    def getClassLabels(self) -> Indices | None:
        """The distinct categorical responses, ascending, as a column."""
        return None if self._classes is None else self._classes[0].copy()

    def getNormCatResponses(self) -> Indices | None:
        """The rank of each response among the class labels, as a column."""
        return None if self._classes is None else self._classes[1].copy()

    def getTrainNormCatResponses(self) -> Indices | None:
        """The class ranks of the training samples."""
        return self._for_training(self.getNormCatResponses())

    def getTestNormCatResponses(self) -> Indices | None:
        """The class ranks of the test samples."""
        return self._for_test(self.getNormCatResponses())

    def getSampleWeights(self) -> Array:
        """All the weights, as given; by default a column of ones."""
        if self._weights is None:
            return np.ones((self._count(None), 1), np.float32)
        return self._weights

    def getTrainSampleWeights(self) -> Array | None:
        """The weights of the training samples."""
        weights = self.getSampleWeights()
        return weights if self._train_idx is None else self.getSubVector(weights, self._train_idx)

    def getTestSampleWeights(self) -> Array | None:
        """The weights of the test samples."""
        if self._test_idx is None:
            return None
        return self.getSubVector(self.getSampleWeights(), self._test_idx)

    def getTrainSampleIdx(self) -> Indices | None:
        """The numbers of the training samples; None if there is no selection and no split."""
        return _copy(self._train_idx)

    def getTestSampleIdx(self) -> Indices | None:
        """The numbers of the test samples."""
        return _copy(self._test_idx)

    def getVarIdx(self) -> Indices | None:
        """The selected features, ascending."""
        return _copy(self._var_idx)

    def getVarType(self) -> NDArray[np.uint8]:
        """The type of each feature, and then of each response."""
        return self._var_type.copy()

    def getVarSymbolFlags(self) -> NDArray[np.uint8] | None:
        """For a CSV file, which features and responses were words."""
        return _copy(self._symbol_flags)

    def getNames(self, names: list[str]) -> None:
        """Fill a list with the words of a CSV file, so that `names[code]` is the word."""
        names[:] = ["?", *self._names]

    def getDefaultSubstValues(self) -> NDArray[np.float32]:
        """What OpenCV's trees put for a missing value: -1 for a categorical feature, else 0."""
        values = np.zeros((1, self._var_type.size), np.float32)
        values[0, list(self._categories)] = -1
        return values

    def getCatCount(self, vi: int) -> int:
        """The number of categories of feature `vi`; 0 if it is ordered."""
        return len(self._categories.get(self._feature(vi), ()))

    def getCatMap(self) -> Indices | None:
        """The categories of all the categorical features, as a column; see `getCatOfs`."""
        values = [value for run in dict.fromkeys(self._categories.values()) for value in run]
        return np.array(values, np.int32)[:, None] if values else None

    def getCatOfs(self) -> Indices:
        """Where each feature's categories start and end in `getCatMap`. Equal sets are shared."""
        spans, end = {}, 0
        for run in dict.fromkeys(self._categories.values()):
            spans[run] = (end, end + len(run))
            end += len(run)
        offsets = np.zeros((self.getNAllVars(), 1, 2), np.int32)
        for feature, run in self._categories.items():
            offsets[feature] = spans[run]
        return offsets

    def getSample(self, varIdx: ArrayLike | None, sidx: int, buf: Array) -> None:
        """Write the features `varIdx` (None: all) of sample `sidx` into `buf`."""
        _fill(buf, self._cells([sidx], varIdx), "buf")

    def getValues(self, vi: int, sidx: ArrayLike | None, values: Array) -> None:
        """Write feature `vi` of the samples `sidx` (None: all) into `values`."""
        _fill(values, self._cells(sidx, [vi]), "values")

    def getNormCatValues(self, vi: int, sidx: ArrayLike | None, values: Array) -> None:
        """As `getValues`, but write each value's rank among the feature's categories."""
        if self._feature(vi) not in self._categories:
            raise error(f"feature {vi} is not categorical", ASSERTION)
        cells = self._cells(sidx, [vi])
        ranks = np.searchsorted(self._categories[vi], cells)
        _fill(values, np.where(cells == MISSING_VALUE, -1, ranks), "values")

    def setTrainTestSplit(self, count: int, shuffle: bool = True) -> None:
        """Train on `count` of the selected samples and test on the rest. 0 removes the split."""
        total = self.getNSamples()
        if not 0 <= inputs.as_int(count, "count") < total:
            raise error(f"count must be from 0 to {total - 1}, but is {count}", ASSERTION)
        shuffle = inputs.as_flag(shuffle, "shuffle")
        if count == 0:
            self._train_idx, self._test_idx = self._sample_idx, None
            return
        rows = np.arange(total, dtype=np.int32) if self._sample_idx is None else self._sample_idx
        self._split(rows.ravel(), count)
        if shuffle:
            self.shuffleTrainTest()

    def setTrainTestSplitRatio(self, ratio: float, shuffle: bool = True) -> None:
        """Train on this fraction of the selected samples and test on the rest."""
        if not 0 <= (ratio := inputs.as_float(ratio, "ratio")) < 1:
            raise error(f"ratio must be at least 0 and below 1, but is {ratio}", ASSERTION)
        self.setTrainTestSplit(round(ratio * self.getNSamples()), shuffle)

    def shuffleTrainTest(self) -> None:
        """Deal the samples of a split again, drawing from `theRNG()`."""
        if self._train_idx is not None and self._test_idx is not None:
            rows = np.concatenate([self._train_idx.ravel(), self._test_idx.ravel()])
            self._split(theRNG().shuffled(rows), self._train_idx.size)

    def _split(self, rows: Indices, count: int) -> None:
        self._train_idx, self._test_idx = rows[None, :count], rows[None, count:]

    def _by_row(self, matrix: Array) -> Array:
        return matrix.T if self._layout == SampleTypes.COL_SAMPLE else matrix

    def _count(self, rows: Indices | None) -> int:
        return int(self._samples.shape[self._layout]) if rows is None else rows.size

    def _feature(self, vi: int) -> int:
        return int(inputs.as_indices([inputs.as_int(vi, "vi")], self.getNAllVars(), "vi")[0])

    def _cells(self, rows: ArrayLike | None, features: ArrayLike | None) -> Array:
        matrix = self._by_row(self._samples)
        return take(
            matrix,
            None if rows is None else inputs.as_indices(rows, matrix.shape[0], "sidx"),
            None if features is None else inputs.as_indices(features, matrix.shape[1], "varIdx"),
        )

    def _for_training(self, values: Array | None) -> Array | None:
        return None if values is None else take(values, _flat(self._train_idx))

    def _for_test(self, values: Array | None) -> Array | None:
        if values is None or self._test_idx is None:
            return None
        return take(values, self._test_idx.ravel())

    def _response_rows(self) -> Array | None:
        """The responses with a row for each sample. There may be several, though not for an SVM."""
        responses, count = self._responses, self._count(None)
        if responses is None:
            return None
        is_matrix = responses.ndim == 2 and min(responses.shape) > 1
        if is_matrix and responses.shape[self._layout] == count:
            return self._by_row(responses)
        return inputs.as_vector(responses, count, "responses")[:, None]

    @cached_property
    def _classes(self) -> tuple[Indices, Indices] | None:
        if self.getResponseType() != _CATEGORICAL:
            return None
        labels = inputs.as_labels(self._responses, self._count(None))
        classes, ranks = np.unique(labels, return_inverse=True)
        return classes[:, None], ranks.astype(np.int32)[:, None]

    @cached_property
    def _categories(self) -> dict[int, tuple[int, ...]]:
        """The sorted values of each categorical feature."""
        categories = {}
        for feature in np.flatnonzero(self._var_type.ravel()[: self.getNAllVars()]).tolist():
            column = self._by_row(self._samples)[:, feature]
            column = column[column != np.float32(MISSING_VALUE)]
            labels = inputs.as_labels(column, len(column), f"the categorical feature {feature}")
            categories[feature] = tuple(np.unique(labels).tolist())
        return categories


def _unless_placeholder(argument: ArrayLike | None) -> ArrayLike | None:
    """cv2 scripts write `np.array([])` for C++'s `noArray()`.

    An empty list of indices is not that: it is more likely a selection that found nothing.
    """
    if isinstance(argument, np.ndarray) and argument.dtype.kind == "f" and argument.size == 0:
        return None
    return argument


def _as_responses(responses: ArrayLike) -> Array:
    """Narrow integers to int32, as cv2 does, unless they are too large to be class labels."""
    array = inputs.as_real_array(responses, "responses")
    is_integer = array.dtype.kind != "f" and array.size > 0
    if is_integer and int(array.min()) >= -INT_MAX - 1 and int(array.max()) <= INT_MAX:
        return array.astype(np.int32, copy=False)
    return array


def _as_rows(sample_idx: ArrayLike, count: int) -> Indices:
    """Indices keep their shape, and a mask becomes a row of them, as in cv2."""
    given = inputs.as_real_array(sample_idx, "sampleIdx")
    rows = inputs.as_indices(given, count, "sampleIdx")
    return rows[None] if given.dtype in (np.bool_, np.uint8) else rows.reshape(given.shape)


def _as_features(var_idx: ArrayLike, width: int) -> Indices:
    """Sorted indices: a row for a row or a mask, otherwise a column, as in cv2."""
    given = inputs.as_real_array(var_idx, "varIdx")
    features, repeats = np.unique(inputs.as_indices(given, width, "varIdx"), return_counts=True)
    if repeats.max() > 1:
        raise error(
            f"varIdx repeats the index {features[repeats.argmax()]}; a mask must be bool or uint8",
            ASSERTION,
        )
    is_row = given.dtype in (np.bool_, np.uint8) or given.shape == (1, given.size)
    return features[None] if is_row else features[:, None]


def _as_types(var_type: ArrayLike | None, width: int, responses: Array | None) -> NDArray[np.uint8]:
    outputs = 0 if responses is None else responses.shape[1]
    if var_type is None:
        types = np.zeros((1, width + outputs), np.uint8)
        types[0, width:] = responses is not None and outputs == 1 and responses.dtype == np.int32
        return types
    given = inputs.as_real_array(var_type, "varType")
    if not np.isin(inputs.as_vector(given, width + outputs, "varType"), (0, 1)).all():
        raise error("varType may hold only VAR_ORDERED and VAR_CATEGORICAL", ASSERTION)
    return given.astype(np.uint8)


def _flat(indices: Indices | None) -> Indices | None:
    return None if indices is None else indices.ravel()


def _copy(array: Array | None) -> Array | None:
    return None if array is None else array.copy()


def _fill(target: Array, values: Array, name: str) -> None:
    if not isinstance(target, np.ndarray):
        raise TypeError(f"{name} must be an array to write into, not {type(target).__name__}")
    if target.size < values.size:
        raise error(f"{name} has room for {target.size} values, not {values.size}", ASSERTION)
    target.flat[: values.size] = values.ravel()
