"""The site for any WSGI server. It has no live stream there, so pages poll."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mib.settings")
application = get_wsgi_application()
