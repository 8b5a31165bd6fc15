"""Train on handwritten digits, save the model as OpenCV XML, and load it again."""

import time

import common
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

import cvsvm

options = common.parser(__doc__).parse_args()

# 1,797 images of 8 x 8 pixels, by E. Alpaydin and C. Kaynak (UCI), as scikit-learn ships them.
images, labels = load_digits(return_X_y=True)
order = np.random.default_rng(0).permutation(len(images))
train, test = order[:1200], order[1200:]

svm = cvsvm.SVM.create()
svm.setType(cvsvm.SVM.C_SVC)
svm.setKernel(cvsvm.SVM.RBF)
svm.setC(10)
svm.setGamma(0.001)

start = time.perf_counter()
svm.train(images[train], cvsvm.ROW_SAMPLE, labels[train])
trained = time.perf_counter()
predicted = svm.predict(images[test])[1].ravel()
done = time.perf_counter()

wrong = predicted != labels[test]
print(f"trained on {len(train)} digits in {1000 * (trained - start):.1f} ms")
print(f"predicted {len(test)} digits in {1000 * (done - trained):.1f} ms")
print(f"accuracy: {1 - wrong.mean():.2%}, with {len(svm.getSupportVectors())} support vectors")

path = common.output_path(options, "quickstart.xml")
svm.save(path)
unchanged = cvsvm.SVM.load(path).predict(images[test])[1].ravel() == predicted
print(f"model: {path}; after reloading, {unchanged.sum()} of {len(test)} predictions are unchanged")

figure, grid = plt.subplots(4, 12, figsize=(11, 4.6))
figure.suptitle(f"Test digits and their predictions, all {wrong.sum()} mistakes first")
for axes, k in zip(grid.flat, np.argsort(~wrong, kind="stable"), strict=False):
    axes.imshow(images[test[k]].reshape(8, 8), cmap="gray_r")
    caption = f"{predicted[k]:.0f}" + (f", not {labels[test[k]]}" if wrong[k] else "")
    axes.set_title(caption, color="crimson" if wrong[k] else "black", fontsize=9)
    axes.axis("off")
common.save_figure(options, "quickstart.png", figure)
