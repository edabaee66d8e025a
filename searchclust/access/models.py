"""API tokens. Only a hash is stored, so a copy of the database lets nobody in."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import models


class Token(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-created",)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """A new token's secret, which cannot be read again."""
        secret = f"sc_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, digest=_digest(secret))
        return secret

    @staticmethod
    def user_of(secret: str) -> User | None:
        return User.objects.filter(tokens__digest=_digest(secret), is_active=True).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
