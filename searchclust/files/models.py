"""A file waits here while its sender checks the columns."""

from datetime import datetime

from django.db import models
from django.utils import timezone

from searchclust.files.previews import Preview
from searchclust.searches.fields import JSONText
from searchclust.searches.models import Search, after, new_id

WAITING_SECONDS = 3600
# One sender's oldest files make room for new ones.
MOST_WAITING = 5


def waiting_deadline() -> datetime:
    return after(WAITING_SECONDS)


class Upload(models.Model):
    """It outlives its clustering, so that Back can change the columns, but not its search."""

    id = models.CharField(primary_key=True, max_length=22, default=new_id)
    owner = models.CharField(max_length=80, db_index=True)
    name = models.TextField()
    data = models.BinaryField()
    # As it was read on arrival, so that the first look at it need not read it again.
    preview = JSONText()
    expires = models.DateTimeField(default=waiting_deadline, db_index=True)
    search = models.ForeignKey(Search, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.id

    @classmethod
    def hold(cls, owner: str, name: str, data: bytes, preview: Preview) -> "Upload":
        upload = cls.objects.create(owner=owner, name=name, data=data, preview=preview)
        newest_first = cls.objects.filter(owner=owner).order_by("-expires")
        if oldest := list(newest_first.values_list("pk", flat=True)[MOST_WAITING:]):
            cls.objects.filter(pk__in=oldest).delete()
        return upload

    @classmethod
    def remove_expired(cls) -> None:
        # Asked first, because even a deletion of nothing takes SQLite's write lock.
        if (expired := cls.objects.filter(expires__lte=timezone.now())).exists():
            expired.delete()
