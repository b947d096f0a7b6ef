import pytest

from folkmark.jobs.queue import Queue


@pytest.fixture
def queues(app):
    """A web process's queue, a worker's, and the lanes that the worker was told of."""
    lanes = []
    with app.app_context():
        web, worker = Queue(), Queue(lanes.append)
    yield web, worker, lanes
    for queue in (web, worker):
        queue.huey.storage.close()


@pytest.mark.both_databases
def test_a_call_reaches_a_worker_once_and_is_not_a_pickle(queues):
    web, worker, lanes = queues
    assert not worker.run_next()
    web.wake("feeds")
    assert web.huey.storage.enqueued_items()[0].startswith(b"{")
    assert worker.run_next()
    assert (lanes, worker.run_next()) == (["feeds"], False)


def test_a_damaged_file_is_made_anew(queues, tmp_path):
    web, worker, lanes = queues
    (tmp_path / "data" / "queue.db").write_bytes(b"not a database" * 1000)
    web.wake("jobs")
    assert worker.run_next()
    assert lanes == ["jobs"]


def test_storage_that_fails_after_handing_over_a_call_does_not_stop_the_worker(queues):
    web, worker, lanes = queues
    web.wake("jobs")
    web.huey.storage.sql("DROP TABLE kv", commit=True)
    assert worker.run_next()
    assert lanes == ["jobs"]


def test_a_queue_that_cannot_be_opened_fails_no_request(member, tmp_path, run_jobs):
    (tmp_path / "data" / "queue.db").mkdir()
    root = member("root", admin=True)
    job = root.api.post("/api/admin/recompute/").json
    run_jobs()
    assert root.api.get(job["url"]).json["status"] == "done"
