"""The choices that a search form offers besides the query."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from searchclust import sources

_TITLES = {
    "region": gettext_noop("Region"),
    "period": gettext_noop("Date range"),
    "safe_search": gettext_noop("Safe search"),
    "edition": gettext_noop("Edition"),
}
_CHOICES = {
    "auto": gettext_noop("By the query's language"),
    "us": gettext_noop("United States"),
    "gb": gettext_noop("United Kingdom"),
    "ca": gettext_noop("Canada"),
    "au": gettext_noop("Australia"),
    "in": gettext_noop("India"),
    "cn": gettext_noop("Mainland China"),
    "tw": gettext_noop("Taiwan"),
    "hk": gettext_noop("Hong Kong"),
    "any": gettext_noop("Any time"),
    "day": gettext_noop("Past day"),
    "week": gettext_noop("Past week"),
    "month": gettext_noop("Past month"),
    "year": gettext_noop("Past year"),
    "off": gettext_noop("Off"),
    "moderate": gettext_noop("Moderate"),
    "strict": gettext_noop("Strict"),
    "en": gettext_noop("English"),
    "zh": gettext_noop("Chinese"),
}


def source_choices() -> list[tuple[str, str]]:
    return [(source.name, _(source.title)) for source in sources.offered()]


def option_fields(values: Mapping[str, str]) -> list[dict[str, Any]]:
    """A field for each option that an offered source has. Each choice names its sources."""
    offered = sources.offered()
    fields = []
    for name, option in sources.OPTIONS.items():
        has = {s.name: own.choices for s in offered for own in s.options if own.name == name}
        choices = [
            {
                "value": choice,
                "title": _(_CHOICES.get(choice, choice)),
                "sources": " ".join(source for source in has if choice in has[source]),
                "selected": choice == values.get(name, option.default),
            }
            for choice in option.choices
        ]
        if has:
            title = _(_TITLES.get(name, name))
            fields.append({"name": name, "title": title, "choices": choices})
    return fields
