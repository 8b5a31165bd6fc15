"""Run a job under rising limits on the address space, and print how it ended under each."""

import json
import os
import resource
import signal
import sys
from pathlib import Path

import numpy as np

import cvsvm
from support import data
from support.models import Spec, capped, train_cvsvm

MEGABYTE = 2**20
# Closely spaced at first, and then around the sizes of a few thread stacks.
SPARE_MEGABYTES = [*np.arange(0, 2, 0.25), *range(2, 30, 3), 48, 140, 1000]

SMALL, TWO, MANY = data.blobs(60, 64), data.blobs(1500, 64), data.blobs(1500, 64, classes=6)
SPEC = Spec(gamma=0.1, C=0.1)


def training(spec, problem, method="train", **options):
    def job(svm):
        svm.setKernel(getattr(cvsvm.SVM, spec.kernel))
        svm.setTermCriteria(spec.criteria)
        getattr(svm, method)(problem.samples, cvsvm.ROW_SAMPLE, problem.responses, **options)

    return job


def job_named(name):
    """A function of the SVM whose model must survive."""
    if name in ("predict", "load"):
        large = train_cvsvm(SPEC, *MANY.train)
        large.save("large.xml")
        return {
            "predict": lambda _: large.predict(MANY.samples),
            "load": lambda _: cvsvm.SVM.load("large.xml"),
        }[name]
    keep = cvsvm.ParamGrid_create()
    return {
        "train": training(SPEC, TWO),
        "pairs": training(SPEC, MANY),
        "linear": training(SPEC.but(kernel="LINEAR"), TWO),
        "steps": training(SPEC.but(criteria=capped(5000, 1e-2)), TWO),
        "search": training(SPEC, MANY, "trainAuto", kFold=2, Cgrid=keep, gammaGrid=keep),
    }[name]


def starved(job, svm, spare):
    """Run the job with `spare` bytes. Returns 0 if it finished, and 1 if it failed as it should."""
    before, limits = svm.saveToString(), resource.getrlimit(resource.RLIMIT_AS)
    size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size, limits[1]))
    ballast = []  # It takes up what the allocator has mapped but is not using.
    try:
        while True:
            ballast.append(bytearray(2**15))
    except MemoryError:
        del ballast[-1:]
    resource.setrlimit(resource.RLIMIT_AS, (size + spare, limits[1]))
    try:
        job(svm)
    except MemoryError:
        resource.setrlimit(resource.RLIMIT_AS, limits)
        assert svm.saveToString() == before
        job(svm)
        return 1
    return 0


def ending(job, svm, spare):
    """How `starved` ends in a child, so that no run inherits another's heap or threads."""
    if (child := os.fork()) == 0:
        signal.alarm(60)
        try:
            os._exit(starved(job, svm, spare))
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(2)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return {0: "done", 1: "MemoryError"}.get(status, f"exit status {status}")


if __name__ == "__main__":
    cvsvm.setNumThreads(1)  # A thread that has ended leaves its stack for the next to use.
    job, svm = job_named(sys.argv[1]), train_cvsvm(SPEC, *SMALL.train)
    cvsvm.setNumThreads(3)
    print(json.dumps({m: ending(job, svm, int(m * MEGABYTE)) for m in SPARE_MEGABYTES}))
