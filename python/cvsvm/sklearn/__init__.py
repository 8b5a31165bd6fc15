"""scikit-learn's five kernel SVM estimators on cvsvm's engine, and conversions to and from SVM."""

from .classifiers import SVC, NuSVC
from .conversion import from_cvsvm, to_cvsvm
from .outliers import OneClassSVM
from .regressors import SVR, NuSVR

__all__ = ["SVC", "SVR", "NuSVC", "NuSVR", "OneClassSVM", "from_cvsvm", "to_cvsvm"]
