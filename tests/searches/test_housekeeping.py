import pytest
from django.db import OperationalError

from searchclust.searches import heartbeat, housekeeping, lists, service
from searchclust.searches.models import Grouping, Job, Search, after


@pytest.fixture
def search(messages):
    """Its message was lost."""
    started = service.start_search("jaguar", "examples", owner="ann")
    messages.clear()
    return started


def full(*_):
    raise OperationalError("database or disk is full")


def state(search):
    stored = service.find(search.id)
    grouping = service.first_grouping(stored)
    progress = service.wait(stored, [grouping], seconds=0)
    return progress.status, grouping.problem.get("code")


def test_a_lost_message_is_sent_again_after_a_while(search, messages):
    housekeeping.look_after_jobs()
    assert not messages
    Search.objects.update(sent=after(-10))
    housekeeping.look_after_jobs()
    messages.deliver()
    assert state(search) == ("done", None)


def test_work_stays_with_a_worker_that_lives(search, messages):
    heartbeat.beat()
    Search.objects.update(status="running", worker=heartbeat.running.WORKER_NAME, sent=after(-60))
    housekeeping.look_after_jobs()
    assert not messages and state(search) == ("running", None)


@pytest.mark.parametrize(("attempts", "end"), [(2, ("done", None)), (3, ("failed", "worker_lost"))])
def test_a_dead_workers_job_is_tried_three_times(search, messages, attempts, end):
    Search.objects.update(status="running", worker="gone", attempts=attempts)
    housekeeping.look_after_jobs()
    messages.deliver()
    assert state(search) == end


@pytest.mark.parametrize(("status", "reason"), [("queued", "busy"), ("running", "timed_out")])
def test_a_job_past_its_deadline_has_failed_even_before_that_is_written(search, status, reason):
    Search.objects.update(status=status, deadline=after(-1))
    assert state(search) == ("failed", reason)
    housekeeping.look_after_jobs()
    assert Search.objects.get().problem["code"] == reason


def test_a_list_that_cannot_be_stored_fails_the_search_and_its_groupings(messages, monkeypatch):
    monkeypatch.setattr(lists, "write", full)
    search = service.start_search("jaguar", "examples", owner="ann")
    messages.deliver()
    assert state(search) == ("failed", "storage")
    assert Grouping.objects.get().status == "failed"


def test_a_job_whose_failure_could_not_be_written_is_taken_up_again(messages, monkeypatch):
    search = service.start_search("jaguar", "examples", owner="ann")
    with monkeypatch.context() as disk:
        disk.setattr(lists, "write", full)
        disk.setattr(Job, "failed", full)
        messages.deliver()
    assert state(search) == ("running", None)
    heartbeat.beat()
    housekeeping.look_after_jobs()
    messages.deliver()
    assert state(search) == ("done", None)
