"""Train, predict, save and load for some rounds, and print what grew meanwhile."""

import contextlib
import ctypes
import gc
import json
import os
import pickle
import sys

import numpy as np

import cvsvm
from support import data
from support.checks import every_model
from support.models import train_cvsvm

SPECS = every_model(4)
SMALL = {spec: data.suited_to(spec, 40, 4, classes=3) for spec in SPECS}
QUERIES = data.blobs(20_000, 4).samples  # Enough to start threads.
NOT_FINITE = np.full((2, 4), np.nan, np.float32)
FILES = ["model.xml", "model.yml", "model.json", "model.xml.gz"]
WARM_UP = 120  # Every pairing of a model and a file, twice.


class HeapFigures(ctypes.Structure):
    """glibc's struct mallinfo."""

    _fields_ = [("figures", ctypes.c_int * 10)]


def heap_bytes():
    mallinfo = ctypes.CDLL(None).mallinfo
    mallinfo.restype = HeapFigures
    figures = mallinfo().figures
    return figures[4] + figures[7]  # In blocks that are mapped singly, and in all the others.


def one_round(number):
    spec, path = SPECS[number % len(SPECS)], FILES[number % len(FILES)]
    samples, responses = SMALL[spec].train
    svm = train_cvsvm(spec, samples, responses)
    svm.train(samples, cvsvm.ROW_SAMPLE, responses, progress=lambda _: None)
    svm.save(path)
    for model in (cvsvm.SVM.load(path), pickle.loads(pickle.dumps(svm))):
        model.predictOne(samples[0])
        model.predict(QUERIES)
        with contextlib.suppress(cvsvm.error):
            model.predict(NOT_FINITE)


def usage():
    gc.collect()
    sys._clear_type_cache()
    shared = [QUERIES, NOT_FINITE, cvsvm.SVM, *(problem.samples for problem in SMALL.values())]
    return {
        "heap bytes": heap_bytes(),
        "objects": sys.getallocatedblocks(),
        "references": sum(map(sys.getrefcount, shared)),
        "files": len(os.listdir("/proc/self/fd")),
    }


def usage_after(rounds):
    for number in range(rounds):
        one_round(number)
    return usage()


if __name__ == "__main__":
    cvsvm.setNumThreads(2)
    usage()
    before, after = usage_after(WARM_UP), usage_after(int(sys.argv[1]))
    print(json.dumps({name: after[name] - before[name] for name in before}))
