"""Let cross-validation choose C and gamma, and look at the table that it chose from."""

import common
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

import cvsvm

options = common.parser(__doc__).parse_args()

images, labels = load_digits(return_X_y=True)
data = cvsvm.TrainData.create(images, cvsvm.ROW_SAMPLE, labels)
data.setTrainTestSplit(1000)

svm = cvsvm.SVM.create()
svm.train(data)
print(f"test error with the defaults: {svm.calcError(data, True)[0]:.2f}%")

# A grid runs from its first bound to below its second, multiplying by the step.
c_grid, gamma_grid = cvsvm.ParamGrid(0.1, 500, 5), cvsvm.ParamGrid(1e-5, 0.02, 4)
svm.trainAuto(data, kFold=5, Cgrid=c_grid, gammaGrid=gamma_grid)
print(f"C: {svm.getC():g}")
print(f"gamma: {svm.getGamma():g}")
print(f"test error after the search: {svm.calcError(data, True)[0]:.2f}%")

scores = svm.getTrainAutoScores()
costs, gammas = np.unique(scores["C"]), np.unique(scores["gamma"])
errors = scores["error"].reshape(len(costs), len(gammas))  # C varies slowest.

figure, axes = plt.subplots(figsize=(6.5, 5))
axes.imshow(errors, cmap="Oranges", norm="log", alpha=0.7, aspect="auto")
for (row, column), count in np.ndenumerate(errors):
    is_best = (costs[row], gammas[column]) == (svm.getC(), svm.getGamma())
    box = {"facecolor": "white"} if is_best else None
    axes.text(column, row, f"{count:.0f}", ha="center", va="center", bbox=box)
axes.set_xticks(range(len(gammas)), [f"{gamma:g}" for gamma in gammas])
axes.set_yticks(range(len(costs)), [f"{cost:g}" for cost in costs])
axes.set(xlabel="gamma", ylabel="C", title="Wrong labels out of 1,000 in cross-validation")
common.save_figure(options, "train_auto.png", figure)
