"""Train in cvsvm and in cv2, and see where they agree and why they may not.

On an OpenCV without cv2.ml, SOLVER_OPENCV stands in for it: it takes the same steps.
"""

import warnings

import common
import cv2
import matplotlib.pyplot as plt
import numpy as np

import cvsvm

options = common.parser(__doc__).parse_args()
warnings.simplefilter("ignore", cvsvm.ConvergenceWarning)  # The short runs are the point here.
has_ml = hasattr(cv2, "ml")
other_name = "cv2" if has_ml else "SOLVER_OPENCV"

rng = np.random.default_rng(0)
samples = rng.normal(size=(600, 2)).astype(np.float32)
labels = np.int32(samples.sum(axis=1) + rng.normal(0, 1, len(samples)) > 0)


def trained(ml, kernel, cost, solver=None):
    """The same lines serve cvsvm and cv2.ml."""
    svm = ml.SVM_create()
    svm.setKernel(kernel)
    svm.setC(cost)
    if solver is not None:
        svm.setSolver(solver)
    svm.train(samples, ml.ROW_SAMPLE, labels)
    return svm


cases = {
    "An easy problem": (cvsvm.SVM_RBF, 0.05, cvsvm.SOLVER_AUTO),
    "Too hard for 1,000 steps": (cvsvm.SVM_LINEAR, 100, cvsvm.SOLVER_AUTO),
    "The same, with SOLVER_OPENCV": (cvsvm.SVM_LINEAR, 100, cvsvm.SOLVER_OPENCV),
}
x, y = np.meshgrid(*[np.linspace(-3, 3, 100, dtype=np.float32)] * 2)
grid = np.column_stack([x.ravel(), y.ravel()])
figure, panels = plt.subplots(1, 3, figsize=(12, 4), sharey=True)
figure.suptitle(f"The boundary in cvsvm (solid) and in {other_name} (dashed)", y=1.02)

for axes, (title, (kernel, cost, solver)) in zip(panels, cases.items(), strict=True):
    ours = trained(cvsvm, kernel, cost, solver)
    if has_ml:
        theirs = trained(cv2.ml, kernel, cost)
    else:
        theirs = trained(cvsvm, kernel, cost, cvsvm.SOLVER_OPENCV)
    print(f"== {title} ==\n{cvsvm.compare(ours, theirs, training=(samples, labels))}\n")

    axes.scatter(*samples.T, c=labels, s=6, cmap="coolwarm", alpha=0.6)
    for svm, style, colour in ((ours, "solid", "black"), (theirs, "dashed", "limegreen")):
        values = svm.predict(grid, flags=cvsvm.SVM.RAW_OUTPUT)[1].reshape(x.shape)
        axes.contour(x, y, values, [0], colors=colour, linestyles=style, linewidths=2)
    axes.set(title=title, xlim=(-3, 3), ylim=(-3, 3))
common.save_figure(options, "side_by_side.png", figure)
