"""Tell licence plates from other image patches, in three steps that talk through XML files."""

from pathlib import Path

import common
import cv2
import matplotlib.pyplot as plt
import numpy as np

import cvsvm

parser = common.parser(__doc__)
parser.add_argument("--folders", nargs=3, type=Path, metavar=("NO_PLATE", "PLATE", "TEST"))
options = parser.parse_args()
WIDTH, HEIGHT = 136, 36
rng = np.random.default_rng(0)


def drawn_folder(name, kinds):
    """Draw blotchy patches, with a plate on each whose kind is 1."""
    folder = common.output_path(options, f"plates_{name}")
    folder.mkdir(exist_ok=True)
    for k, kind in enumerate(kinds):
        image = cv2.resize(rng.integers(0, 256, (5, 14), np.uint8), (WIDTH, HEIGHT))
        if kind:
            image = image // 5 + 170
            text = "".join(rng.choice(list("ABEHKNPX"), 2)) + str(rng.integers(1000, 10000))
            cv2.rectangle(image, (1, 1), (WIDTH - 2, HEIGHT - 2), 20, 2)
            cv2.putText(image, text, (int(rng.integers(8, 18)), 27), 0, 0.85, 20, 2)
        cv2.imwrite(str(folder / f"{k:03}.png"), image)
    return folder


def read_folder(folder):
    """Return the folder's images by name, each in black and white by Otsu's threshold."""
    images = {}
    for path in sorted(folder.glob("*.*")):
        if (grey := cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)) is not None:
            grey = cv2.resize(grey, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
            images[path.name] = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1]
    if not images:
        parser.error(f"{folder} holds no images")
    return images


drawings = {"no": [0] * 60, "yes": [1] * 60, "test": [0, 1] * 10}
folders = options.folders or [drawn_folder(name, kinds) for name, kinds in drawings.items()]
others, plates, tests = map(read_folder, folders)
files = {k: common.output_path(options, f"plates_{k}.xml") for k in ("samples", "labels", "model")}

# Step 1: store the training matrices.
with cvsvm.FileStorage(files["samples"], cvsvm.FILE_STORAGE_WRITE) as storage:
    storage.write("tag", np.float32([i.ravel() for i in (*others.values(), *plates.values())]))
with cvsvm.FileStorage(files["labels"], cvsvm.FILE_STORAGE_WRITE) as storage:
    storage.write("tag", np.int32([[0]] * len(others) + [[1]] * len(plates)))

# Step 2: read them, train, and save the model.
samples = cvsvm.FileStorage(files["samples"], cvsvm.FILE_STORAGE_READ).getNode("tag").mat()
labels = cvsvm.FileStorage(files["labels"], cvsvm.FILE_STORAGE_READ).getNode("tag").mat()
svm = cvsvm.SVM.create()
svm.setKernel(cvsvm.SVM.LINEAR)
svm.train(samples, cvsvm.ROW_SAMPLE, labels)
svm.save(files["model"])

# Step 3: load the model and classify the test folder.
svm = cvsvm.SVM.load(files["model"])
verdicts = {n: "plate" if svm.predictOne(i.ravel()) else "no plate" for n, i in tests.items()}
print(*(f"{name}: {verdict}" for name, verdict in verdicts.items()), sep="\n")
figure = plt.figure(figsize=(9, 4))
for k, name in enumerate(list(tests)[:20]):
    figure.add_subplot(4, 5, k + 1, title=verdicts[name], xticks=[], yticks=[])
    plt.imshow(tests[name], cmap="gray")
common.save_figure(options, "licence_plates.png", figure)
