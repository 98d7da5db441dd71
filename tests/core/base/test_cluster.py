import os
import socket

import numpy as np
import pytest
from distributed import LocalCluster

from core.base import cluster as cluster_module
from core.base.cluster import using_cluster
from core.base.errors import UserError
from core.base.progress import Tracker, tracking
from core.datasets.opening import open_dataset
from core.evaluation.comparison import compare
from core.evaluation.extraction import extract
from core.evaluation.protocols import Protocol
from core.learning.catalogue import CLASSIFIERS
from core.recipes.files import load_recipe


def test_a_cluster_gives_the_local_results_even_when_a_worker_is_killed(tmp_path, write_study):
    dataset = open_dataset([write_study(tmp_path, patients=20, slices=5)])
    recipe = load_recipe("nlbp")
    classifiers = [CLASSIFIERS["knn"](), CLASSIFIERS["lda"]()]

    def results():
        table = extract(dataset, recipe.features, use_cache=False)
        cells = compare(dataset, [recipe], classifiers, Protocol(), use_cache=False).cells[0]
        return [table.blocks[recipe.features[0]], *(cell.run.probabilities for cell in cells)]

    local = results()
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        doomed = [cluster.workers[0].pid]

        def kill_one_midway(stage, done, total):
            if done == total // 4 and doomed:
                os.kill(doomed.pop(), 9)

        with using_cluster(cluster.scheduler_address), tracking(Tracker(kill_one_midway)):
            remote = results()
        tasks_done = cluster.scheduler.n_tasks

    assert not doomed
    assert tasks_done > 0
    for ours, theirs in zip(local, remote, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_silent_address_is_named(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(UserError, match="no Dask scheduler answers"), using_cluster(address):
            pass
