"""OpenCV's enumerations, under their C++ names."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

FLT_EPSILON = 2.0**-23
DBL_EPSILON = 2.0**-52
INT_MAX = 2**31 - 1
MISSING_VALUE = (2 - FLT_EPSILON) * 2.0**127  # FLT_MAX, which marks a gap in a CSV file.


class Constant(IntEnum):
    """An enumerator that prints as its number, as cv2's plain integers do."""

    __repr__ = int.__repr__
    __str__ = int.__repr__


class Types(Constant):
    """The five formulations."""

    C_SVC = 100
    NU_SVC = 101
    ONE_CLASS = 102
    EPS_SVR = 103
    NU_SVR = 104


class KernelTypes(Constant):
    """The six built-in kernels, and CUSTOM for one given to `setCustomKernel`."""

    CUSTOM = -1
    LINEAR = 0
    POLY = 1
    RBF = 2
    SIGMOID = 3
    CHI2 = 4
    INTER = 5


class ParamTypes(Constant):
    """The parameters that `trainAuto` can search."""

    C = 0
    GAMMA = 1
    P = 2
    NU = 3
    COEF = 4
    DEGREE = 5


class Solvers(Constant):
    """The arguments of `setSolver`."""

    SOLVER_AUTO = 0
    SOLVER_OPENCV = 1


class Flags(Constant):
    """The flags of `train` and `predict`. Only RAW_OUTPUT affects an SVM."""

    RAW_OUTPUT = 1
    UPDATE_MODEL = 1
    COMPRESSED_INPUT = 2
    PREPROCESSED_INPUT = 4


class SampleTypes(Constant):
    """Whether each sample is a row or a column."""

    ROW_SAMPLE = 0
    COL_SAMPLE = 1


class VariableTypes(Constant):
    """Whether a variable is a quantity or a category."""

    VAR_NUMERICAL = 0
    VAR_ORDERED = 0
    VAR_CATEGORICAL = 1


class ErrorTypes(Constant):
    """Which rows an error is measured on."""

    TEST_ERROR = 0
    TRAIN_ERROR = 1


class CriteriaTypes(Constant):
    """Which limits of a `TermCriteria` apply."""

    COUNT = 1
    MAX_ITER = 1
    EPS = 2


class _Criteria(NamedTuple):
    type: int = 0
    maxCount: int = 0
    epsilon: float = 0.0


class TermCriteria(_Criteria):
    """When training stops: the tuple `(type, maxCount, epsilon)`, spelled as in C++."""

    __slots__ = ()
    Type = CriteriaTypes
    COUNT = 1
    MAX_ITER = 1
    EPS = 2


DEFAULT_CRITERIA = TermCriteria(TermCriteria.COUNT | TermCriteria.EPS, 1000, FLT_EPSILON)
