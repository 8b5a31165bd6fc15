"""A scikit-learn program with only its import changed: the widest margin between two clouds."""

import common
import matplotlib.pyplot as plt
import numpy as np

from cvsvm import sklearn as svm  # It was: from sklearn import svm

options = common.parser(__doc__).parse_args()

np.random.seed(0)
points = np.vstack([np.random.randn(20, 2) - 2, np.random.randn(20, 2) + 2])
labels = np.repeat([0, 1], 20)
classifier = svm.SVC(kernel="linear").fit(points, labels)

w, b = classifier.coef_[0], classifier.intercept_[0]
print("coef_:", w)
print("intercept_:", b)
print("support_:", classifier.support_)
print("n_support_:", classifier.n_support_)
print("margin:", 2 / np.linalg.norm(w))

figure, axes = plt.subplots(figsize=(6, 6))
x = np.array([-5, 5])
for level, style in ((0, "k-"), (-1, "k--"), (1, "k--")):  # The lines where w.x + b = level.
    axes.plot(x, (level - b - w[0] * x) / w[1], style)
axes.scatter(*points.T, c=np.take(["tab:blue", "tab:orange"], labels))
axes.scatter(*classifier.support_vectors_.T, s=160, facecolors="none", edgecolors="k")
axes.set(xlim=(-5, 5), ylim=(-5, 5), aspect="equal")
common.save_figure(options, "sklearn_margins.png", figure)
