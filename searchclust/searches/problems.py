"""What went wrong, stored as a code with values and put into the reader's language when shown."""

from typing import Any

from django.utils.translation import gettext, gettext_noop

from clustering.errors import InputError, MissingResourceError
from searchclust import limits
from searchclust.sources import Notice

Problem = dict[str, Any]

MESSAGES = {
    "no_worker": gettext_noop("No worker is running, or it cannot be reached. Try again shortly."),
    "worker_lost": gettext_noop("The worker stopped each time it tried this."),
    "timed_out": gettext_noop("This took longer than the limit of %(seconds)s seconds."),
    "queue_full": gettext_noop(
        "The queue is at its limit of %(limit)s waiting searches. Try again shortly."
    ),
    "busy": gettext_noop("The server is too busy. Try again shortly."),
    "storage": gettext_noop("The database cannot be reached, or its disk is full."),
    "memory": gettext_noop("The worker ran out of memory."),
    "internal": gettext_noop("Something went wrong in the worker. Its log has the details."),
}


class Unavailable(Exception):
    """The site cannot do this now, through no fault of the input."""

    def __init__(self, code: str, **values: Any) -> None:
        super().__init__(code)
        self.code = code
        self.problem = problem(code, **values)

    def __str__(self) -> str:
        return text(self.problem)


def problem(code: str, **values: Any) -> Problem:
    return {"code": code, "values": values}


def refusal(error: InputError) -> Problem:
    code = "missing_data" if isinstance(error, MissingResourceError) else "input"
    return problem(code, message=str(error), field=error.field)


def as_exception(stored: Problem) -> Exception:
    """What a caller who waited for the work should be given."""
    if kind := {"input": InputError, "missing_data": MissingResourceError}.get(stored["code"]):
        return kind(stored["values"]["message"], stored["values"]["field"])
    error = Unavailable(stored["code"])
    error.problem = stored
    return error


def text(stored: Problem) -> str:
    if "source" in stored:
        return Notice.from_dict(stored).text(gettext)
    if "message" in stored["values"]:
        return gettext(stored["values"]["message"])
    return gettext(MESSAGES[stored["code"]]) % stored["values"]


def explain(error: Exception) -> str:
    """A refusal in the reader's language, where the catalogue has it."""
    if isinstance(error, limits.LimitError):
        values = {"limit": f"{error.limit.value:,}", "unit": gettext(error.limit.unit)}
        return gettext("This is over the limit of %(limit)s %(unit)s.") % values
    return gettext(str(error))
