"""Fit a noisy curve. EPS_SVR is told the tube's width; NU_SVR finds it from a share of outliers."""

import common
import matplotlib.pyplot as plt
import numpy as np

import cvsvm

options = common.parser(__doc__).parse_args()

rng = np.random.default_rng(0)
x = np.sort(rng.uniform(-4, 4, 200))
y = np.sinc(x) + rng.normal(0, 0.08, len(x))
line = np.linspace(-4, 4, 400)

figure, panels = plt.subplots(1, 2, figsize=(11, 4), sharey=True)
for axes, name in zip(panels, ("EPS_SVR", "NU_SVR"), strict=True):
    svm = cvsvm.SVM.create()
    svm.setType(cvsvm.SVM.Types[name])
    svm.setC(3)
    svm.setGamma(1)
    svm.setP(0.1)  # Each type ignores the other's parameter.
    svm.setNu(0.5)
    svm.train(x, cvsvm.ROW_SAMPLE, y)

    curve = svm.predict(line)[1].ravel()
    support = svm.getSupportIndices()
    # The innermost support vectors lie on the tube's edge.
    half_width = np.abs(svm.predict(x[support])[1].ravel() - y[support]).min()
    print(f"{name} support vectors: {len(support)}")
    print(f"{name} tube: {half_width:.3f}")
    print(f"{name} distance from the truth: {np.sqrt(np.mean((curve - np.sinc(line)) ** 2)):.4f}")

    axes.fill_between(line, curve - half_width, curve + half_width, alpha=0.2, label="tube")
    axes.plot(line, curve, label="prediction")
    axes.plot(x, y, ".", color="grey", markersize=4)
    axes.plot(x[support], y[support], "ko", fillstyle="none", mew=0.6, label="support vectors")
    axes.set_title(name)
panels[0].legend()
common.save_figure(options, "regression.png", figure)
