"""Read handwritten digits from gradient histograms, as OpenCV's digit tutorials do."""

from pathlib import Path

import common
import cv2
import numpy as np
from sklearn.datasets import load_digits

import cvsvm

DEBIAN_SHEET = Path("/usr/share/doc/opencv-doc/examples/data/digits.png")
CELL, BINS = 20, 16
parser = common.parser(__doc__)
parser.add_argument("sheet", nargs="?", type=Path, help="OpenCV's digits.png, if you have it")
parser.add_argument("--small", action="store_true", help="use scikit-learn's digits regardless")
options = parser.parse_args()


def load_cells():
    """Return 20 x 20 images and their labels. The sheet has five rows of each digit."""
    path = options.sheet or DEBIAN_SHEET
    if options.small or not (options.sheet or path.exists()):
        small = load_digits()
        cells = [np.pad(cv2.resize(image * 255 / 16, (16, 16)), 2) for image in small.images]
        return np.uint8(cells), small.target
    sheet = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if sheet is None or sheet.shape != (1000, 2000):
        parser.error(f"{path} is not OpenCV's digits.png, an image of 2000 x 1000 pixels")
    cells = sheet.reshape(50, CELL, 100, CELL).swapaxes(1, 2).reshape(-1, CELL, CELL)
    return cells, np.repeat(np.arange(10), 500)


def upright(cell):
    """Shear away the slant that the second moments show."""
    moments = cv2.moments(cell)
    slant = moments["mu11"] / moments["mu02"] if moments["mu02"] > 0.01 else 0
    shear = np.float32([[1, slant, -slant * CELL / 2], [0, 1, 0]])
    return cv2.warpAffine(cell, shear, (CELL, CELL), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)


def gradient_histogram(cell):
    """Sum the gradient by direction in each quarter. The square root suits the RBF kernel."""
    length, angle = cv2.cartToPolar(*(cv2.Sobel(cell, cv2.CV_32F, *d) for d in ((1, 0), (0, 1))))
    half = np.arange(CELL) * 2 // CELL
    slot = (2 * half[:, None] + half) * BINS + np.int32(angle * BINS / (2 * np.pi)) % BINS
    histogram = np.bincount(slot.ravel(), length.ravel(), 4 * BINS)
    return np.sqrt(histogram / histogram.sum())


cells, labels = load_cells()
samples = np.array([gradient_histogram(upright(cell)) for cell in cells])
test, train = np.split(np.random.default_rng(0).permutation(len(cells)), [500])

svm = cvsvm.SVM.create()
svm.setC(2.67)
svm.setGamma(5.383)
svm.train(samples[train], cvsvm.ROW_SAMPLE, labels[train])
model = common.output_path(options, "digits_svm.dat")  # Any unknown extension means YAML.
svm.save(model)
right = cvsvm.SVM.load(model).predict(samples[test])[1].ravel() == labels[test]
print("digits:", len(cells))
print(f"accuracy: {right.mean():.2%}")

tiles = cells[test, :, :, None].repeat(3, axis=3)
tiles[~right, :, :, :2] = 0  # Mistakes are red.
mosaic = tiles.reshape(20, 25, CELL, CELL, 3).swapaxes(1, 2).reshape(20 * CELL, 25 * CELL, 3)
common.save_image(options, "digits.png", mosaic)
