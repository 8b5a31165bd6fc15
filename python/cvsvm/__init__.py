"""A fast, exact, drop-in replacement for OpenCV's cv2.ml.SVM.

`import cvsvm as ml` works wherever `cv2.ml` did, and `install()` makes it `cv2.ml` itself.
"""

import importlib
from typing import TYPE_CHECKING, Final

from .algorithm import Algorithm
from .comparison import Comparison, compare
from .constants import (
    DBL_EPSILON,
    FLT_EPSILON,
    ErrorTypes,
    SampleTypes,
    TermCriteria,
    VariableTypes,
)
from .drop_in import install, missing_name
from .errors import ConvergenceWarning, ParameterWarning, error
from .explanation import Explanation
from .param_grid import ParamGrid
from .report import TrainReport
from .rng import RNG, setRNGSeed, theRNG
from .stat_model import StatModel
from .storage import FileNode, FileStorage
from .storage.names import *
from .svm import SVM
from .threads import getCacheSize, getInstructionSet, getNumThreads, setCacheSize, setNumThreads
from .train_data import TrainData

__version__ = "0.1.0"

# The flat spellings that cv2 gives to C++'s enumerators and static methods.
SVM_C_SVC: Final = SVM.C_SVC.value
SVM_NU_SVC: Final = SVM.NU_SVC.value
SVM_ONE_CLASS: Final = SVM.ONE_CLASS.value
SVM_EPS_SVR: Final = SVM.EPS_SVR.value
SVM_NU_SVR: Final = SVM.NU_SVR.value

SVM_CUSTOM: Final = SVM.CUSTOM.value
SVM_LINEAR: Final = SVM.LINEAR.value
SVM_POLY: Final = SVM.POLY.value
SVM_RBF: Final = SVM.RBF.value
SVM_SIGMOID: Final = SVM.SIGMOID.value
SVM_CHI2: Final = SVM.CHI2.value
SVM_INTER: Final = SVM.INTER.value

SVM_C: Final = SVM.C.value
SVM_GAMMA: Final = SVM.GAMMA.value
SVM_P: Final = SVM.P.value
SVM_NU: Final = SVM.NU.value
SVM_COEF: Final = SVM.COEF.value
SVM_DEGREE: Final = SVM.DEGREE.value

SOLVER_AUTO: Final = SVM.SOLVER_AUTO.value
SOLVER_OPENCV: Final = SVM.SOLVER_OPENCV.value

StatModel_RAW_OUTPUT: Final = SVM.RAW_OUTPUT.value
StatModel_UPDATE_MODEL: Final = SVM.UPDATE_MODEL.value
StatModel_COMPRESSED_INPUT: Final = SVM.COMPRESSED_INPUT.value
StatModel_PREPROCESSED_INPUT: Final = SVM.PREPROCESSED_INPUT.value
STAT_MODEL_RAW_OUTPUT: Final = SVM.RAW_OUTPUT.value
STAT_MODEL_UPDATE_MODEL: Final = SVM.UPDATE_MODEL.value
STAT_MODEL_COMPRESSED_INPUT: Final = SVM.COMPRESSED_INPUT.value
STAT_MODEL_PREPROCESSED_INPUT: Final = SVM.PREPROCESSED_INPUT.value

ROW_SAMPLE: Final = SampleTypes.ROW_SAMPLE.value
COL_SAMPLE: Final = SampleTypes.COL_SAMPLE.value
VAR_NUMERICAL: Final = VariableTypes.VAR_NUMERICAL.value
VAR_ORDERED: Final = VariableTypes.VAR_ORDERED.value
VAR_CATEGORICAL: Final = VariableTypes.VAR_CATEGORICAL.value
TEST_ERROR: Final = ErrorTypes.TEST_ERROR.value
TRAIN_ERROR: Final = ErrorTypes.TRAIN_ERROR.value

TermCriteria_COUNT: Final = TermCriteria.COUNT
TermCriteria_MAX_ITER: Final = TermCriteria.MAX_ITER
TermCriteria_EPS: Final = TermCriteria.EPS
TERM_CRITERIA_COUNT: Final = TermCriteria.COUNT
TERM_CRITERIA_MAX_ITER: Final = TermCriteria.MAX_ITER
TERM_CRITERIA_EPS: Final = TermCriteria.EPS

SVM_create = SVM.create
SVM_load = SVM.load
SVM_getDefaultGridPtr = SVM.getDefaultGridPtr
ParamGrid_create = ParamGrid.create
TrainData_create = TrainData.create
TrainData_getSubMatrix = TrainData.getSubMatrix
TrainData_getSubVector = TrainData.getSubVector

__all__ = [
    "COL_SAMPLE",
    "DBL_EPSILON",
    "FILE_NODE_EMPTY",
    "FILE_NODE_FLOAT",
    "FILE_NODE_FLOW",
    "FILE_NODE_INT",
    "FILE_NODE_MAP",
    "FILE_NODE_NAMED",
    "FILE_NODE_NONE",
    "FILE_NODE_REAL",
    "FILE_NODE_SEQ",
    "FILE_NODE_STR",
    "FILE_NODE_STRING",
    "FILE_NODE_TYPE_MASK",
    "FILE_NODE_UNIFORM",
    "FILE_STORAGE_APPEND",
    "FILE_STORAGE_BASE64",
    "FILE_STORAGE_FORMAT_AUTO",
    "FILE_STORAGE_FORMAT_JSON",
    "FILE_STORAGE_FORMAT_MASK",
    "FILE_STORAGE_FORMAT_XML",
    "FILE_STORAGE_FORMAT_YAML",
    "FILE_STORAGE_MEMORY",
    "FILE_STORAGE_READ",
    "FILE_STORAGE_WRITE",
    "FILE_STORAGE_WRITE_BASE64",
    "FLT_EPSILON",
    "RNG",
    "ROW_SAMPLE",
    "SOLVER_AUTO",
    "SOLVER_OPENCV",
    "STAT_MODEL_COMPRESSED_INPUT",
    "STAT_MODEL_PREPROCESSED_INPUT",
    "STAT_MODEL_RAW_OUTPUT",
    "STAT_MODEL_UPDATE_MODEL",
    "SVM",
    "SVM_C",
    "SVM_CHI2",
    "SVM_COEF",
    "SVM_CUSTOM",
    "SVM_C_SVC",
    "SVM_DEGREE",
    "SVM_EPS_SVR",
    "SVM_GAMMA",
    "SVM_INTER",
    "SVM_LINEAR",
    "SVM_NU",
    "SVM_NU_SVC",
    "SVM_NU_SVR",
    "SVM_ONE_CLASS",
    "SVM_P",
    "SVM_POLY",
    "SVM_RBF",
    "SVM_SIGMOID",
    "TERM_CRITERIA_COUNT",
    "TERM_CRITERIA_EPS",
    "TERM_CRITERIA_MAX_ITER",
    "TEST_ERROR",
    "TRAIN_ERROR",
    "VAR_CATEGORICAL",
    "VAR_NUMERICAL",
    "VAR_ORDERED",
    "Algorithm",
    "Comparison",
    "ConvergenceWarning",
    "ErrorTypes",
    "Explanation",
    "FileNode",
    "FileNode_EMPTY",
    "FileNode_FLOAT",
    "FileNode_FLOW",
    "FileNode_INT",
    "FileNode_MAP",
    "FileNode_NAMED",
    "FileNode_NONE",
    "FileNode_REAL",
    "FileNode_SEQ",
    "FileNode_STR",
    "FileNode_STRING",
    "FileNode_TYPE_MASK",
    "FileNode_UNIFORM",
    "FileStorage",
    "FileStorage_APPEND",
    "FileStorage_BASE64",
    "FileStorage_FORMAT_AUTO",
    "FileStorage_FORMAT_JSON",
    "FileStorage_FORMAT_MASK",
    "FileStorage_FORMAT_XML",
    "FileStorage_FORMAT_YAML",
    "FileStorage_MEMORY",
    "FileStorage_READ",
    "FileStorage_WRITE",
    "FileStorage_WRITE_BASE64",
    "ParamGrid",
    "ParamGrid_create",
    "ParameterWarning",
    "SVM_create",
    "SVM_getDefaultGridPtr",
    "SVM_load",
    "SampleTypes",
    "StatModel",
    "StatModel_COMPRESSED_INPUT",
    "StatModel_PREPROCESSED_INPUT",
    "StatModel_RAW_OUTPUT",
    "StatModel_UPDATE_MODEL",
    "TermCriteria",
    "TermCriteria_COUNT",
    "TermCriteria_EPS",
    "TermCriteria_MAX_ITER",
    "TrainData",
    "TrainData_create",
    "TrainData_getSubMatrix",
    "TrainData_getSubVector",
    "TrainReport",
    "VariableTypes",
    "compare",
    "error",
    "getCacheSize",
    "getInstructionSet",
    "getNumThreads",
    "install",
    "setCacheSize",
    "setNumThreads",
    "setRNGSeed",
    "theRNG",
]

if not TYPE_CHECKING:  # A type checker would take any name to exist.

    def __getattr__(name):
        if name in ("plot", "sklearn"):  # Each needs an optional package, so it loads on first use.
            return importlib.import_module(f"{__name__}.{name}")
        raise missing_name(__name__, name)
