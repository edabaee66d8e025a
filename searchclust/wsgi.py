"""The site, with the thread that watches over its searches."""

from django.core.wsgi import get_wsgi_application

from searchclust.access.gateway import tidied
from searchclust.startup import use_settings

use_settings()
application = tidied(get_wsgi_application())

from searchclust.searches import housekeeping  # noqa: E402 (needs Django's models loaded)

housekeeping.start()
