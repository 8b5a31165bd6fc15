"""Time saving and loading beside cv2: python tests/benchmarks/files.py

The model has the size of one trained on 10,000 Fashion-MNIST images. Each measurement runs in a
process of its own; memory is the rise of that process's peak, as a multiple of the file's size.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.jobs import best_time, peak_megabytes
from cvsvm import storage
from support.stored import FORMATS, random_model

VECTORS, FEATURES = 4400, 784


def pixel_model(vectors):
    """Ten classes; half of the values are zero and the others are k / 255."""
    model = random_model(classes=10, vectors=vectors // 5, features=1)
    rng = np.random.default_rng(0)
    pixels = np.empty((vectors, FEATURES), np.float32)
    for row in pixels:  # Row by row, so that building it does not set the peak.
        row[:] = rng.integers(-254, 256, FEATURES).clip(0) / 255
    return replace(model, vectors=pixels)


def measure(library, action, path, vectors):
    if library == "cv2":
        import cv2

        load, save = cv2.ml.SVM_load, cv2.ml.SVM.save
    else:
        load, save = storage.load_model, storage.save_model
    if action == "save":
        model = load(path) if library == "cv2" else pixel_model(int(vectors))
    job = (lambda: save(model, path)) if action == "save" else (lambda: load(path))
    before = peak_megabytes()
    job()
    memory = peak_megabytes() - before
    print(json.dumps([best_time(lambda: job() and None)[0], memory]))


def in_child(*arguments):
    command = [sys.executable, __file__, "--child", *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formats", nargs="+", default=FORMATS, help="extensions, such as xml.gz")
    parser.add_argument("--scale", type=int, default=10, help="the size of the larger model")
    parser.add_argument("--child", nargs=4, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        return measure(*arguments.child)

    scale = arguments.scale
    print(f"| Format | Size | Action | cvsvm | cv2 | Speed-up | Memory | Time at {scale}x |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for syntax in arguments.formats:
            small, large = Path(folder, f"small.{syntax}"), Path(folder, f"large.{syntax}")
            for action in ("save", "load"):
                ours, memory = in_child("cvsvm", action, small, VECTORS)
                theirs, _ = in_child("cv2", action, small, VECTORS)
                longer, _ = in_child("cvsvm", action, large, scale * VECTORS)
                size = small.stat().st_size / 2**20
                print(
                    f"| {syntax} | {size:.0f} MiB | {action} | {ours:.3f} s | {theirs:.3f} s "
                    f"| {theirs / ours:.1f}x | {memory / size:.1f}x | {longer / ours:.1f}x |",
                    flush=True,
                )
            large.unlink()


if __name__ == "__main__":
    main()
