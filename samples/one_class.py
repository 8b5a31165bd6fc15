"""Learn the shape of normal data, and flag what falls outside it."""

import common
import matplotlib.pyplot as plt
import numpy as np

import cvsvm

options = common.parser(__doc__).parse_args()
rng = np.random.default_rng(0)


def normal_points(count):
    """Points in two clusters."""
    return rng.choice([[-2, -1], [2, 1.5]], count) + rng.normal(0, 0.6, (count, 2))


samples, fresh, strays = normal_points(400), normal_points(200), rng.uniform(-5, 5, (60, 2))

svm = cvsvm.SVM.create()
svm.setType(cvsvm.SVM.ONE_CLASS)
svm.setGamma(0.2)
svm.setNu(0.05)  # About this share of the training samples will be left outside.
svm.train(samples, cvsvm.ROW_SAMPLE, None)

# A prediction is 1 inside and 0 outside.
for name, points in {"training": samples, "fresh": fresh, "stray": strays}.items():
    print(f"{name} points flagged: {1 - svm.predict(points)[1].mean():.1%}")

x, y = np.meshgrid(*[np.linspace(-5, 5, 200)] * 2)
_, values = svm.predict(np.column_stack([x.ravel(), y.ravel()]), flags=cvsvm.SVM.RAW_OUTPUT)
flagged = svm.predict(strays)[1].ravel() == 0

figure, axes = plt.subplots(figsize=(6, 6))
axes.contourf(x, y, values.reshape(x.shape), 12, cmap="Blues", alpha=0.5)
axes.contour(x, y, values.reshape(x.shape), [0], colors="black")
axes.plot(*samples.T, ".", markersize=4, label="training")
axes.plot(*strays[flagged].T, "x", color="crimson", label="stray, flagged")
axes.plot(*strays[~flagged].T, "o", color="darkorange", label="stray, accepted")
axes.legend(loc="upper center", bbox_to_anchor=(0.5, 1.08), ncols=3)
common.save_figure(options, "one_class.png", figure)
