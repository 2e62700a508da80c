from django.db import models


class SigningKey(models.Model):
    """The one key that signs cookies. Kept here, it reaches every server and travels with a backup."""

    value = models.TextField()

    def __str__(self) -> str:
        return "Signing key"
