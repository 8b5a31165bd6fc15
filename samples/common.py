"""What the samples share: their options, and saving and showing a picture."""

from __future__ import annotations

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure


def parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser of `--output` and `--show`, to which a sample may add its own options."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument(
        "--output", type=Path, default=Path("output"), help="folder for the results (./output)"
    )
    options.add_argument("--show", action="store_true", help="also open the picture in a window")
    return options


def output_path(options: argparse.Namespace, name: str) -> Path:
    """Return the path of `name` in the output folder, which is made if need be."""
    options.output.mkdir(parents=True, exist_ok=True)
    return options.output / name


def save_figure(options: argparse.Namespace, name: str, figure: Figure) -> None:
    """Write a matplotlib figure to the output folder, and show it if asked."""
    path = output_path(options, name)
    figure.savefig(path, dpi=110, bbox_inches="tight")
    _announce(options, path)


def save_image(options: argparse.Namespace, name: str, image: np.ndarray) -> None:
    """Write an 8-bit BGR image to the output folder, and show it if asked."""
    path, rgb = output_path(options, name), np.ascontiguousarray(image[..., ::-1])
    plt.imsave(path, rgb)
    if options.show:  # Through matplotlib, since OpenCV's headless wheels have no imshow.
        plt.figure(name).figimage(rgb, resize=True)
    _announce(options, path)


def _announce(options: argparse.Namespace, path: Path) -> None:
    print(f"picture: {path}")
    if options.show:
        plt.show()
