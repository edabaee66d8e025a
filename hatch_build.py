"""Compiles the translations when the package is built, with no need for GNU gettext."""

from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# At the top of a checkout, but inside the package once installed.
SITE_FOLDERS = ("templates", "static")


class SiteFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for catalogue in Path(self.root, "searchclust", "locale").rglob("*.po"):
            polib.pofile(str(catalogue)).save_as_mofile(str(catalogue.with_suffix(".mo")))
        if version != "editable":
            build_data["force_include"] |= {name: f"searchclust/{name}" for name in SITE_FOLDERS}
