"""The library's and the sources' checks of what a page was sent, refusing in the reader's language.

They word their own refusals in English, for programs and the command line.
"""

from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from clustering import METHODS, InputError
from clustering.api import check_size, find_method
from clustering.methods.method import Method
from clustering.parameters import Parameter
from searchclust import sources


def method_called(name: str) -> Method:
    try:
        return find_method(name)
    except InputError:
        refusal = _("There is no method called “%(name)s”. Choose from: %(known)s.")
        values = {"name": name[:40], "known": ", ".join(METHODS)}
        raise InputError(refusal % values, "method") from None


def parsed(parameter: Parameter, value: Any) -> Any:
    try:
        return parameter.parse(value)
    except InputError:
        raise InputError(_expectation(parameter), parameter.name) from None


def _expectation(parameter: Parameter) -> str:
    if parameter.choices:
        text = _("%(name)s must be one of: %(choices)s.")
        return text % {"name": parameter.name, "choices": ", ".join(parameter.choices)}
    if parameter.kind is int:
        text = _("%(name)s must be a whole number from %(low)s to %(high)s.")
    else:
        text = _("%(name)s must be a number from %(low)s to %(high)s.")
    low, high = (f"{bound:g}" for bound in (parameter.minimum, parameter.maximum))
    return text % {"name": parameter.name, "low": low, "high": high}


def check_fits(method: str, count: int) -> None:
    """Refuses a list that is too long for the method."""
    try:
        check_size(METHODS[method], count)
    except InputError:
        refusal = _("%(method)s takes at most %(most)s results, and this list has %(count)s.")
        sizes = {"most": f"{METHODS[method].max_documents:,}", "count": f"{count:,}"}
        raise InputError(refusal % {"method": method, **sizes}, "method") from None


def chosen_sources(form: QueryDict) -> list[sources.Source]:
    offered = ", ".join(source.name for source in sources.offered())
    try:
        return sources.choose(form.getlist("source"))
    except InputError:
        refusal = _("This site does not offer that source. Choose from: %(known)s.")
        raise InputError(refusal % {"known": offered}, "source") from None


def chosen_options(chosen: list[sources.Source], form: QueryDict) -> dict[str, str]:
    """A source may have fewer choices for an option than there are."""
    given = {name: form.get(name, "") for name in sources.OPTIONS if name in form}
    for name, value in given.items():
        if parsed(sources.OPTIONS[name], value) != sources.OPTIONS[name].default:
            for own in (own for source in chosen for own in source.options if own.name == name):
                parsed(own, value)
    return given
