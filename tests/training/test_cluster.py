"""`--scheduler`, on a cluster that the tests start on this machine."""

import os
import signal
import socket
import sys
import time
from importlib.metadata import version

import pandas as pd
import pytest
from click.testing import CliRunner

from tests.simulate import Tissue, labels_of, write
from tumortype import InputError, Results, compare, train
from tumortype.cli.main import main
from tumortype.report import saving
from tumortype.training.study import Study

distributed = pytest.importorskip("distributed")
from tumortype.validation import cluster  # noqa: E402

PART = Tissue(genes=150, effect=0.6).sample((14, 12, 10))
DATA = (PART.cohort, labels_of(PART))
QUICK = {"folds": 3, "settings": ["calibrate.samples=5"]}


def local_cluster(workers, **options):
    return distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=workers,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        **options,
    )


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # So that the workers find nothing under the relative names that the tests use.
        patch.chdir(tmp_path_factory.mktemp("workers"))
        with local_cluster(2) as running, distributed.Client(running, set_as_default=False) as own:
            yield own


def assert_same_calls(one, other):
    pd.testing.assert_frame_equal(one.predictions, other.predictions, atol=1e-6)


def test_one_job_two_jobs_and_a_cluster_give_the_same_calls(client):
    options = QUICK | {"recipe": "logistic", "permutations": 3, "panel_sizes": [3], "holdout": 0.2}
    alone = train(*DATA, **options)
    for spread in ({"jobs": 2}, {"scheduler": client.scheduler.address}):
        results = train(*DATA, **options, **spread)
        assert_same_calls(alone, results)
        for name in ("permutations", "panel_sizes"):
            pd.testing.assert_frame_equal(alone.tables[name], results.tables[name], atol=1e-6)


def test_recipes_and_sweeps_run_there_and_one_may_fail(client):
    options = QUICK | {"recipes": "lda,logistic,stacked-cnn", "sweep": ["lda.ridge=1,45"]}
    alone = compare(*DATA, **options)
    with distributed.get_task_stream(client) as stream:
        spread = compare(*DATA, **options, scheduler=client.scheduler.address)
    assert len(stream.data) == 4 + 3 * QUICK["folds"]
    assert len(alone.results) == 3
    assert list(spread.results) == list(alone.results)
    for name, results in alone.results.items():
        assert_same_calls(results, spread.results[name])


def test_a_run_resumes_from_the_clients_disk_alone(client, tmp_path, monkeypatch):
    def interrupt(results, gallery):
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    expression, labels = write(PART, tmp_path)
    command = ["train", expression, "--labels", labels, "--target", "label", "-o", "out"]
    command += ["--folds", "3", "--set", "calibrate.samples=5"]
    command += ["--scheduler", client.scheduler.address]
    for draw, exit_code, tasks in ((interrupt, 1, 3), (lambda results, gallery: "", 0, 0)):
        monkeypatch.setattr(saving, "training_page", draw)
        with distributed.get_task_stream(client) as stream:
            assert CliRunner().invoke(main, command).exit_code == exit_code
        assert len(stream.data) == tasks
    assert not any(client.run(os.listdir).values())
    expected = train(*DATA, **QUICK).predictions
    assert list(Results.load("out").predictions["call"]) == list(expected["call"])


def test_each_worker_holds_one_copy_for_all_its_tasks(client):
    def copy_in_use(study, number):
        time.sleep(0.05)
        mark = study.__dict__.setdefault("mark", number)
        return os.getpid(), mark

    tasks = [(number,) for number in range(20)]
    copies = set(cluster.Cluster(client).run_each(copy_in_use, Study([PART]), tasks))
    assert len(copies) == len({worker for worker, _ in copies}) == 2


def test_killing_every_worker_midway_changes_nothing(client, monkeypatch):
    """The matrix dies with them, and has to be sent again."""
    from tumortype.validation.cross_validation import Entry

    options, victims = QUICK | {"folds": 8}, list(client.run(os.getpid).values())

    def kill(entry, split, fold):
        while victims:
            os.kill(victims.pop(), signal.SIGKILL)

    expected = train(*DATA, **options)
    sent, scatter = [], distributed.Client.scatter
    monkeypatch.setattr(Entry, "keep", kill)
    monkeypatch.setattr(
        distributed.Client,
        "scatter",
        lambda *given, **how: sent.append(1) or scatter(*given, **how),
    )
    assert_same_calls(expected, train(*DATA, **options, scheduler=client.scheduler.address))
    assert len(sent) > 1


def test_a_worker_with_another_version_is_refused(client, monkeypatch):
    monkeypatch.setattr(cluster, "version", lambda name: "0.0.1")
    with pytest.raises(InputError, match=f"a worker has tumortype {version('tumortype')}"):
        train(*DATA, **QUICK, scheduler=client.scheduler.address)


def test_a_scheduler_that_stops_gets_a_message():
    with local_cluster(1, processes=False, protocol="tcp") as running:
        client = cluster.connect(running.scheduler_address)
        waits = [(0.1,)] * 50
        results = cluster.Cluster(client).run_each(lambda _, s: time.sleep(s), Study([PART]), waits)
    with client, pytest.raises(InputError, match="the cluster was lost"):
        list(results)


def test_an_address_without_a_scheduler_is_refused_before_any_file_is_read(monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{closed.getsockname()[1]}", "slurm://", ""):
            with pytest.raises(InputError, match="Give the address that Dask printed"):
                train("absent.tsv", scheduler=address)


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"tumortype\[dask\]"):
        compare(*DATA, recipes="lda", scheduler="unused")
