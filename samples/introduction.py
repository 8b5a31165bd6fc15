"""Four points and the widest margin between them, after OpenCV's introduction to SVMs."""

import common
import cv2
import numpy as np

from cvsvm import ROW_SAMPLE, SVM, TermCriteria

options = common.parser(__doc__).parse_args()
SIZE = 512

samples = np.float32([[501, 10], [255, 10], [501, 255], [10, 501]])
labels = np.int32([1, -1, -1, -1])

svm = SVM.create()
svm.setType(SVM.C_SVC)
svm.setKernel(SVM.LINEAR)
svm.setTermCriteria(TermCriteria(TermCriteria.MAX_ITER, 100, 1e-6))
svm.train(samples, ROW_SAMPLE, labels)

regions = np.empty((SIZE, SIZE))
for row, column in np.ndindex(SIZE, SIZE):
    regions[row, column] = svm.predictOne(np.float32([column, row]))

image = np.where(regions[..., None] == 1, (150, 220, 150), (230, 170, 120)).astype(np.uint8)
for (x, y), label in zip(samples, labels, strict=True):
    colour = (0, 0, 0) if label == 1 else (255, 255, 255)
    cv2.circle(image, (int(x), int(y)), 5, colour, cv2.FILLED, cv2.LINE_AA)

# A linear model keeps one weight vector; the samples that it was summed from are "uncompressed".
vectors = svm.getUncompressedSupportVectors()
for x, y in vectors:
    cv2.circle(image, (int(x), int(y)), 8, (60, 60, 60), 2, cv2.LINE_AA)

# The figures to compare with the C++ program's.
print("support vectors:", len(vectors))
print("w:", *svm.getSupportVectors()[0])
print("rho:", svm.getDecisionFunction(0)[0])
print("pixels in class 1:", np.sum(regions == 1))
common.save_image(options, "introduction.png", image)
