"""Train a detector of rings, and let cv2.HOGDescriptor find them in a scene at several sizes."""

import common
import cv2
import numpy as np

import cvsvm

WINDOW, RADIUS = 48, 17
RING, BACKGROUND = 1, 0

options = common.parser(__doc__).parse_args()
rng = np.random.default_rng(0)


def clutter(height, width):
    """A noisy grey image with lines and boxes."""
    image = rng.normal(100, 12, (height, width)).clip(0, 255).astype(np.uint8)
    for _ in range(height * width // 2000):
        corner = rng.integers((width, height))
        draw = cv2.line if rng.random() < 0.6 else cv2.rectangle
        draw(image, corner, corner + rng.integers(-45, 45, 2), int(rng.integers(150, 255)), 2)
    return image


def window(label):
    """A random piece of clutter, with a ring at about its centre if that is the label."""
    top, left = rng.integers(len(backdrop) - WINDOW, size=2)
    image = backdrop[top : top + WINDOW, left : left + WINDOW].copy()
    if label == RING:
        centre = WINDOW // 2 + rng.integers(-2, 3, 2)
        cv2.circle(image, centre, RADIUS + int(rng.integers(-1, 2)), 230, 3, cv2.LINE_AA)
    return image


if not hasattr(cv2, "HOGDescriptor"):
    raise SystemExit("OpenCV 5 has HOGDescriptor only in the opencv-contrib-python wheel.")
hog = cv2.HOGDescriptor((WINDOW, WINDOW), (16, 16), (8, 8), (8, 8), 9)
backdrop, labels = clutter(800, 800), np.repeat([RING, BACKGROUND], [200, 1000])
features = [hog.compute(window(label)) for label in labels]

svm = cvsvm.SVM.create()
svm.setKernel(cvsvm.SVM.LINEAR)
svm.setC(0.1)
svm.train(features, cvsvm.ROW_SAMPLE, labels)

# A C_SVC is positive for its lower label, so the usual [w, -rho] would detect the background.
hog.setSVMDetector(svm.getHOGDetector(positiveLabel=RING))

scene = clutter(300, 480)
for x, y, radius in ((70, 80, 19), (230, 200, 27), (390, 100, 36)):
    cv2.circle(scene, (x, y), radius, 230, round(3 * radius / RADIUS), cv2.LINE_AA)
boxes, _ = hog.detectMultiScale(scene, winStride=(4, 4), scale=1.1)

picture = cv2.cvtColor(scene, cv2.COLOR_GRAY2BGR)
for number, (x, y, width, height) in enumerate(sorted(map(tuple, boxes)), 1):
    print(f"ring {number}: at ({x + width // 2}, {y + height // 2})")
    cv2.rectangle(picture, (x, y), (x + width, y + height), (0, 220, 0), 2)
common.save_image(options, "hog_detector.png", picture)
