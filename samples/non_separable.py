"""A soft margin between overlapping classes, after OpenCV's tutorial on non-separable data."""

import common
import cv2
import numpy as np

from cvsvm import RNG, ROW_SAMPLE, SVM, TermCriteria

options = common.parser(__doc__).parse_args()
SIZE = 512

# Each class has 90 points on its own side, and 10 in a strip down the middle that they share.
samples = np.empty((200, 2), np.float32)
labels = np.repeat([1, 2], 100)
rng = RNG(100)
rng.fill(samples[:90, 0], RNG.UNIFORM, 0, 0.4 * SIZE)
rng.fill(samples[:90, 1], RNG.UNIFORM, 0, SIZE)
rng.fill(samples[110:, 0], RNG.UNIFORM, 0.6 * SIZE, SIZE)
rng.fill(samples[110:, 1], RNG.UNIFORM, 0, SIZE)
rng.fill(samples[90:110, 0], RNG.UNIFORM, 0.4 * SIZE, 0.6 * SIZE)
rng.fill(samples[90:110, 1], RNG.UNIFORM, 0, SIZE)

svm = SVM.create()
svm.setType(SVM.C_SVC)
svm.setC(0.1)
svm.setKernel(SVM.LINEAR)
svm.setTermCriteria(TermCriteria(TermCriteria.MAX_ITER, int(1e7), 1e-6))
svm.train(samples, ROW_SAMPLE, labels)

regions = np.empty((SIZE, SIZE))
for row, column in np.ndindex(SIZE, SIZE):
    regions[row, column] = svm.predictOne(np.float32([column, row]))

image = np.where(regions[..., None] == 1, (215, 245, 215), (255, 225, 205)).astype(np.uint8)
for (x, y), label in zip(samples, labels, strict=True):
    colour = (30, 130, 30) if label == 1 else (190, 70, 20)
    cv2.circle(image, (int(x), int(y)), 3, colour, cv2.FILLED, cv2.LINE_AA)
vectors = svm.getUncompressedSupportVectors()
for x, y in vectors:
    cv2.circle(image, (int(x), int(y)), 7, (60, 60, 60), 1, cv2.LINE_AA)

# The figures to compare with the C++ program's.
print("first sample:", *samples[0])
print("support vectors:", len(vectors))
print("w:", *svm.getSupportVectors()[0])
print("rho:", svm.getDecisionFunction(0)[0])
print("training errors:", np.sum(svm.predict(samples)[1].ravel() != labels))
print("pixels in class 1:", np.sum(regions == 1))
common.save_image(options, "non_separable.png", image)
