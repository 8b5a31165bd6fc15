"""Spread a grid search over a Dask cluster: here, two worker processes on this machine.

It needs `pip install "dask[distributed]"`. For a real cluster, give Client its scheduler's address,
and install cvsvm on the workers.
"""

import argparse

import joblib
import numpy as np
from dask.distributed import Client, LocalCluster
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV

from cvsvm.sklearn import SVC

LOOPBACK = "127.0.0.1"  # A Dask cluster runs whatever it is sent, so keep it off the network.


def search(jobs):
    """Search C and gamma on the digits, with whatever joblib backend is active."""
    grid = {"C": [0.1, 1, 10], "gamma": [1e-4, 1e-3, 1e-2]}
    return GridSearchCV(SVC(), grid, cv=3, n_jobs=jobs).fit(*load_digits(return_X_y=True))


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster) as client,
        joblib.parallel_config("dask"),
    ):
        spread = search(jobs=-1)
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    local = search(jobs=1)

    scores = [result.cv_results_["mean_test_score"] for result in (spread, local)]
    print("tasks on each worker:", list(tasks.values()))
    print("best:", spread.best_params_)
    print(f"accuracy: {spread.best_score_:.1%}")
    print("same scores as the local search:", np.array_equal(*scores))


if __name__ == "__main__":  # Each worker process imports this file.
    main()
