from django.contrib.auth.models import AbstractUser


class Organiser(AbstractUser):
    """The only kind of account. A superuser is the site's owner."""
