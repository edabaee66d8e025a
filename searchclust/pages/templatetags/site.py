"""The tags and filters that every page may use: {% load site %}."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from clustering.parameters import Parameter
from searchclust.pages import links
from searchclust.pages.parameter_form import form_fields

register = template.Library()
register.filter("web_url", links.web_url)
register.filter("site_name", links.site_name)


@register.simple_tag
def icon(name: str) -> str:
    return format_html(
        '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><use href="#icon-{}"/></svg>',
        name,
    )


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, view: str, text: str) -> str:
    try:
        address = reverse(view)
    except NoReverseMatch:
        return ""
    here = getattr(context.get("request"), "path", "") == address
    link = '<a href="{}" aria-current="page">{}</a>' if here else '<a href="{}">{}</a>'
    return format_html(link, address, text)


@register.inclusion_tag("parts/search_form.html")
def search_form(
    query: str = "", source: str = "", view: str = "pages:home", label: str = ""
) -> dict[str, Any]:
    return {
        "action": reverse(view),
        "label": label or _("Search"),
        "query": query,
        "source": source,
        "sources": [],
    }


@register.inclusion_tag("parts/parameters.html")
def parameter_fields(
    declared: Iterable[Parameter], values: Mapping[str, Any] | None = None, prefix: str = ""
) -> dict[str, Any]:
    return {"fields": form_fields(declared, values or {}, prefix)}
