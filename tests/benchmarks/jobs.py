"""The measurements. Each runs in a fresh process and returns a dictionary of figures."""

import json
import pickle
import re
import resource
import signal
import sys
import time
import timeit
from pathlib import Path

import numpy as np

from support.models import create

from . import libraries

_STATUS = Path("/proc/self/status")


def best_time(action, timeout=0):
    """The least time that `action` takes, and its result.

    A short action is repeated, so its first runs are the warm-up. A run that outlasts `timeout`
    kills the process with SIGALRM, which also stops native code.
    """
    times = []
    while sum(times) < (3.0 if len(times) < 3 else 0.4):
        result = None  # The previous model must not count towards the peak memory.
        signal.alarm(timeout)
        start = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - start)
        signal.alarm(0)
    return min(times), result


def peak_megabytes():
    """The most memory that this process has held."""
    if _STATUS.exists():  # Linux's getrusage would include the parent's peak.
        return int(re.search(r"VmHWM:\s*(\d+)", _STATUS.read_text())[1]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def _score(spec, predicted, expected):
    if spec.is_regression:
        return f"RMSE {np.sqrt(np.mean((predicted - expected) ** 2)):.3f}"
    if spec.type == "ONE_CLASS":
        return f"{np.mean(predicted > 0):.1%} inside"
    return f"{np.mean(predicted == expected):.1%}"


def _timed_training(contender, spec, data, timeout):
    return best_time(lambda: libraries.train(contender, spec, *data.train), timeout)


def _quality(contender, model, spec, data, predicted):
    return {
        "peak MB": peak_megabytes(),  # Read before the KKT check allocates anything.
        "score": _score(spec, predicted, data.test_responses),
        "KKT gap": libraries.kkt_gap(contender.library, model, spec, data),
    }


def train(contender, spec, data, timeout):
    """Time training."""
    seconds, model = _timed_training(contender, spec, data, timeout)
    predicted = libraries.predict(model, data.test_samples)
    return {"train": seconds, **_quality(contender, model, spec, data, predicted)}


def train_and_predict(contender, spec, data, timeout):
    """Time training and batch prediction. On wide data, set the latter beside NumPy's sgemm."""
    seconds, model = _timed_training(contender, spec, data, timeout)
    predicting, predicted = best_time(lambda: libraries.predict(model, data.test_samples))
    figures = {"train": seconds, "predict": predicting}
    figures |= _quality(contender, model, spec, data, predicted)
    if spec.kernel == "RBF" and data.samples.shape[1] >= 700:
        rate = 2e-9 * data.test_samples.size * libraries.vector_count(model) / predicting
        figures["note"] = f"predicts at {rate:.0f} GFLOP/s"
        if contender.library == "cvsvm" and contender.threads is None:
            left, right = data.test_samples[:4096], data.samples[:4096]
            product = np.empty((len(left), len(right)), np.float32)
            multiplying, _ = best_time(lambda: np.matmul(left, right.T, out=product))
            sgemm = 2e-9 * left.size * len(right) / multiplying
            figures["note"] += f", {rate / sgemm:.0%} of sgemm's {sgemm:.0f}"
    return figures


def predict_one_row(contender, spec, data, timeout):
    """Time `predict` on one row, beside one bare read of the support vectors."""

    def per_call(statement, **names):
        return min(timeit.repeat(statement, number=1000, repeat=15, globals=names)) / 1000

    _, svm = _timed_training(contender, spec, data, timeout)
    vectors = svm.getSupportVectors()
    seconds = per_call("svm.predict(row)", svm=svm, row=data.test_samples[:1])
    reading = per_call("flat.dot(flat)", flat=vectors.ravel())
    note = f"{len(vectors)} vectors, which NumPy reads in {reading * 1e6:.1f} µs"
    return {"predict": seconds, "note": note}


def train_auto(contender, spec, data, timeout):
    """Time `trainAuto` as it is usually called: with every default, the criteria included."""
    ml = libraries.load(contender.library)

    def search():
        svm = create(ml, spec.but(criteria=None))
        svm.trainAuto(data.samples, ml.ROW_SAMPLE, data.responses)
        return svm

    seconds, svm = best_time(search, timeout)
    chosen = spec.but(C=svm.getC(), gamma=svm.getGamma())
    quality = _quality(contender, svm, chosen, data, libraries.predict(svm, data.test_samples))
    return {"train": seconds, **quality, "note": f"C {chosen.C:g}, gamma {chosen.gamma:g}"}


def train_probabilities(contender, spec, data, timeout):
    """Time training with five-fold calibration, and predicting the probabilities.

    scikit-learn has two ways: LIBSVM's own, and CalibratedClassifierCV, labelled "sklearn-cv".
    """
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.metrics import log_loss
    from sklearn.svm import SVC

    def fit():
        if contender.library == "cvsvm":
            svm = libraries.train(contender, spec, *data.train)
            svm.calibrate(data.samples, 0, data.responses)
            return svm.predictProba
        peer = SVC(kernel=spec.kernel.lower(), C=spec.C, gamma=spec.gamma, cache_size=2000)
        if contender.label == "sklearn-cv":
            peer = CalibratedClassifierCV(peer, ensemble=False)
        else:
            peer.set_params(probability=True, random_state=0)
        return peer.fit(*data.train).predict_proba

    seconds, predict = best_time(fit, timeout)
    predicting, probabilities = best_time(lambda: predict(data.test_samples))
    score = f"log loss {log_loss(data.test_responses, probabilities):.4f}"
    return {"train": seconds, "predict": predicting, "score": score}


def scale(contender, spec, data, timeout):
    """Time training, then see how prediction's time and memory grow with ten times the rows."""
    seconds, model = _timed_training(contender, spec, data, timeout)
    peak = peak_megabytes()

    def predict(samples):
        if _STATUS.exists():
            _STATUS.with_name("clear_refs").write_text("5")  # Start the peak afresh.
        before = peak_megabytes()
        predicting, predicted = best_time(lambda: libraries.predict(model, samples))
        return predicting, max(peak_megabytes() - before - predicted.nbytes / 2**20, 0)

    few, few_scratch = predict(data.samples[: len(data.samples) // 10])
    many, many_scratch = predict(data.samples)
    quality = _quality(contender, model, spec, data, libraries.predict(model, data.test_samples))
    note = (
        f"10x the rows predict in {many / few:.1f}x the time, "
        f"with {many_scratch:.1f} MB of scratch against {few_scratch:.1f}"
    )
    return {"train": seconds, "predict": many, **quality, "peak MB": peak, "note": note}


def train_in_workers(contender, spec, data, timeout):
    """Time eight trainings shared among joblib's worker processes."""
    from joblib import Parallel, delayed

    def one(samples, responses):
        libraries.train(contender, spec, samples, responses)

    with Parallel(contender.workers) as parallel:
        parallel(delayed(one)(*data.train) for _ in range(contender.workers))  # Start them.
        seconds, _ = best_time(
            lambda: parallel(delayed(one)(*data.train) for _ in range(8)), timeout
        )
    return {"train": seconds}


def main():
    """Run the job that run.py pickled to standard input, and print its figures."""
    job, contender, case, timeout = pickle.load(sys.stdin.buffer)
    libraries.load(contender.library)
    if contender.as_estimator:
        import cvsvm.sklearn  # noqa: F401
    print(json.dumps(globals()[job](contender, case.spec, case.data(), timeout)))


if __name__ == "__main__":
    main()
