"""A scikit-learn program with only its import changed: a linear SVM through three points."""

import common
import matplotlib.pyplot as plt
import numpy as np

from cvsvm import plot
from cvsvm import sklearn as svm  # It was: from sklearn import svm

options = common.parser(__doc__).parse_args()

points, labels = [[2, 0], [1, 1], [2, 3]], [0, 0, 1]
classifier = svm.SVC(kernel="linear").fit(points, labels)

print("coef_:", classifier.coef_[0])
print("intercept_:", classifier.intercept_)
print("support_:", classifier.support_)
print("n_support_:", classifier.n_support_)
print("margin:", 2 / np.linalg.norm(classifier.coef_))
print("class of (2, 0):", classifier.predict([[2, 0]]))

# As a cvsvm.SVM it can be drawn, and saved for OpenCV.
model = svm.to_cvsvm(classifier)
model.save(common.output_path(options, "three_points.xml"))

figure, axes = plt.subplots(figsize=(5, 5))
plot.decision_regions(model, points, labels, ax=axes, xlim=(-0.5, 4), ylim=(-0.75, 3.75))
common.save_figure(options, "sklearn_three_points.png", figure)
