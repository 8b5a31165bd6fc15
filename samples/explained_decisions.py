"""Show the training digits that the least certain decisions lean on."""

import common
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

import cvsvm

SHOWN = 4  # Decisions, and support vectors on each side of one.

options = common.parser(__doc__).parse_args()
images, labels = load_digits(return_X_y=True)
known, known_labels, unseen = images[:1200], labels[:1200], images[1200:]

svm = cvsvm.SVM.create()
svm.setC(10)
svm.setGamma(0.001)
svm.train(known, cvsvm.ROW_SAMPLE, known_labels)
svm.calibrate(known, cvsvm.ROW_SAMPLE, known_labels)
probabilities = svm.predictProba(unseen)
doubtful = probabilities.max(axis=1).argsort()[:SHOWN]

print(svm)
print(svm.explain(unseen[doubtful[0]]))

figure, grid = plt.subplots(SHOWN, 1 + 2 * SHOWN, figsize=(10, 6), layout="constrained")
figure.suptitle("Each sample, then the support vectors that pull hardest each way")
for axes in grid.flat:
    axes.set_axis_off()
for row, index in zip(grid, doubtful, strict=True):
    why = svm.explain(unseen[index])
    chances = "\n".join(f"{label}: {probabilities[index, label]:.0%}" for label in why.labels)
    row[0].imshow(unseen[index].reshape(8, 8), cmap="Greys")
    row[0].set_title(chances, size=10)

    for cells, sign, colours in ((row[1:], 1, "Blues"), (row[1 + SHOWN :], -1, "Oranges")):
        terms = np.flatnonzero(sign * why.contributions > 0)[:SHOWN]
        for axes, term in zip(cells, terms, strict=False):
            source = why.rows[term]
            axes.imshow(known[source].reshape(8, 8), cmap=colours)
            axes.set_title(f"a {known_labels[source]}\n{why.contributions[term]:+.2f}", size=10)
common.save_figure(options, "explained_decisions.png", figure)
