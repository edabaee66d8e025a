"""A Search holds one list of documents; each Grouping is one way of sorting it into folders."""

import secrets
import string
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from clustering.results import Clustering
from searchclust.searches import problems
from searchclust.searches.fields import JSONText


def new_id() -> str:
    """22 letters and digits: 130 random bits."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(22))


def after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def queue_deadline() -> datetime:
    return after(settings.CONFIG.queue_timeout)


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


class Job(models.Model):
    """Work that a worker claims, and that ends as done or failed by its deadline."""

    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED, db_index=True)
    stage = models.CharField(max_length=40, default="queued")
    count = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    # Why it failed or is partial, as codes and values: see `problems`.
    notices = JSONText(default=list)
    created = models.DateTimeField(default=timezone.now)
    # When a worker was last told of it.
    sent = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(default=queue_deadline)
    worker = models.CharField(max_length=100, default="")
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    @staticmethod
    def done() -> dict[str, Any]:
        return {"status": Status.DONE, "stage": "done", "worker": ""}

    @staticmethod
    def failed(*notices: problems.Problem) -> dict[str, Any]:
        return {"status": Status.FAILED, "stage": "failed", "worker": "", "notices": list(notices)}

    @staticmethod
    def requeued() -> dict[str, Any]:
        fresh = {"stage": "queued", "count": 0, "total": 0, "worker": "", "notices": []}
        return {"status": Status.QUEUED, "deadline": queue_deadline(), **fresh}

    @property
    def finished(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def problem(self) -> problems.Problem:
        return self.notices[0] if self.notices else {}

    @property
    def problem_text(self) -> str:
        return " ".join(map(problems.text, self.notices))


class Search(Job):
    """Its status is that of the fetch: done means that the documents are there.

    `answered` names the sources that gave them, and `matches` is a source's own count of hits.
    """

    id = models.CharField(primary_key=True, max_length=22, default=new_id)
    owner = models.CharField(max_length=80, db_index=True)
    query = models.TextField(default="")
    name = models.TextField(default="")
    meta = JSONText(default=dict)
    sources = JSONText(default=list)
    options = JSONText(default=dict)
    wanted = models.PositiveIntegerField(default=0)
    may_fall_back = models.BooleanField(default=False)
    fetch_key = models.CharField(max_length=64, default="", db_index=True)
    method = models.CharField(max_length=40, default="")
    parameters = JSONText(default=dict)
    outcome = models.CharField(max_length=8, default="")
    # When a source was really asked; not set for an answer that was reused.
    fetched = models.DateTimeField(null=True)
    answered = JSONText(default=list)
    matches = models.PositiveBigIntegerField(null=True)
    pinned = models.BooleanField(default=False)
    kept = models.BooleanField(default=False)
    expires = models.DateTimeField(null=True, db_index=True)
    # When the terms of a source say that its results must be gone.
    storable_until = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            # One worker fetches for all the identical searches in flight.
            models.UniqueConstraint(
                fields=["fetch_key"], condition=~models.Q(worker=""), name="one_fetch_at_a_time"
            ),
        )

    def __str__(self) -> str:
        return self.id

    @property
    def fell_back(self) -> bool:
        return any(notice["code"] == "fell_back" for notice in self.notices)

    @property
    def can_pin(self) -> bool:
        return self.storable_until is None

    def belongs_to(self, owner: str) -> bool:
        return bool(owner) and secrets.compare_digest(self.owner, owner)


class Chunk(models.Model):
    """Up to SIZE of a search's documents, so that a page of a long list is cheap to read."""

    SIZE = 1000

    search = models.ForeignKey(Search, models.CASCADE, related_name="chunks")
    number = models.PositiveIntegerField()
    documents = JSONText()
    extras = JSONText(default=list)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["search", "number"], name="one_chunk"),)

    def __str__(self) -> str:
        return f"{self.search_id}/{self.number}"


class Embeddings(models.Model):
    """What `deep` computed for a search's documents, in numpy's .npy format."""

    search = models.ForeignKey(Search, models.CASCADE, related_name="+")
    language = models.CharField(max_length=20)
    array = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["search", "language"], name="one_array"),)

    def __str__(self) -> str:
        return f"{self.search_id}/{self.language}"


class GroupingManager(models.Manager["Grouping"]):
    def get_queryset(self) -> models.QuerySet["Grouping"]:
        return super().get_queryset().defer("result", "subset", "filters")


class Grouping(Job):
    """Positions in `subset` and `result` are the search's. `imported` came ready with a file."""

    search = models.ForeignKey(Search, models.CASCADE, related_name="groupings")
    key = models.CharField(max_length=64)
    method = models.CharField(max_length=40)
    parameters = JSONText(default=dict)
    subset = JSONText(null=True)
    filters = JSONText(null=True)
    explain = models.BooleanField(default=False)
    describe = models.BooleanField(default=True)
    imported = models.BooleanField(default=False)
    kept = models.BooleanField(default=False)
    result = JSONText(null=True)
    figures = JSONText(default=dict)

    objects = GroupingManager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["search", "key"], name="one_grouping"),)

    def __str__(self) -> str:
        return f"{self.search_id}/{self.method}"

    @property
    def clustering(self) -> Clustering:
        if self.status == Status.FAILED:
            raise problems.as_exception(self.problem)
        return Clustering.from_dict(self.result)


class Worker(models.Model):
    """A worker's heartbeat, by the database's clock."""

    name = models.CharField(primary_key=True, max_length=100)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        silence = timedelta(seconds=settings.CONFIG.worker_timeout)
        return cls.objects.filter(seen__gt=Now() - silence)
