"""Three classes in the plane, separated with the RBF kernel and spelled as in C++."""

import math

import common
import cv2
import numpy as np

from cvsvm import FLT_EPSILON, RNG, SVM, SampleTypes, TermCriteria

parser = common.parser(__doc__)
parser.add_argument("--whole", action="store_true", help="draw points over the whole canvas")
options = parser.parse_args()
HEIGHT, WIDTH = 400, 600
SHADES = {1: (215, 215, 255), 2: (215, 245, 215), 3: (255, 225, 205)}
INKS = {1: (30, 30, 200), 2: (30, 130, 30), 3: (190, 70, 20)}

rows, columns = (HEIGHT, WIDTH) if options.whole else (255, 255)
rng = RNG(99999)
points = {}
while len(points) < 500:
    row = rng.uniform(0, rows)
    column = rng.uniform(0, columns)
    is_below_wave = row > 50 * math.cos(column * math.pi / 100) + 200
    points[column, row] = 1 if is_below_wave else 2 if column > 200 else 3
size = np.float32([WIDTH, HEIGHT])
samples, labels = np.float32(list(points)) / size, np.int32(list(points.values()))

svm = SVM.create()
svm.setType(SVM.Types.C_SVC)
svm.setKernel(SVM.KernelTypes.RBF)
svm.setDegree(3)
svm.setGamma(3)
svm.setCoef0(1)
svm.setC(10)
svm.setNu(0)
svm.setP(0.1)
svm.setTermCriteria(TermCriteria(TermCriteria.EPS, 1000, FLT_EPSILON))
svm.train(samples, SampleTypes.ROW_SAMPLE, labels)

regions = np.empty((HEIGHT, WIDTH), np.int32)
for row, column in np.ndindex(HEIGHT, WIDTH):
    regions[row, column] = svm.predictOne(np.float32([column / WIDTH, row / HEIGHT]))

image = np.empty((HEIGHT, WIDTH, 3), np.uint8)
for label, shade in SHADES.items():
    image[regions == label] = shade
for point, label in points.items():
    cv2.drawMarker(image, point, INKS[label], cv2.MARKER_CROSS, 6)
vectors = svm.getSupportVectors()
for x, y in vectors * size:
    cv2.circle(image, (round(x), round(y)), 6, (60, 60, 60), 1, cv2.LINE_AA)

# The figures to compare with the C++ program's.
functions = [svm.getDecisionFunction(i) for i in range(3)]
print("class sizes:", *np.bincount(labels)[1:])
print("support vectors:", len(vectors))
print("per pair:", *(alpha.size for _, alpha, _ in functions))
print("rho:", *(f"{rho:.5f}" for rho, _, _ in functions))
print("training errors:", np.sum(svm.predict(samples)[1].ravel() != labels))
print("pixels:", *np.bincount(regions.ravel())[1:])
common.save_image(options, "three_regions.png", image)
