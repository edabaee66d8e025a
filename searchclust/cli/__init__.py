"""The `searchclust` command. Each subcommand is a module, imported only when it is run."""

from importlib import import_module
from typing import Any

import click

from clustering.errors import InputError

COMMANDS = ("serve", "search", "cluster", "index", "data", "evaluate", "worker", "user")


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"{__name__}.{name}").command if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(str(error)) from error
        except click.UsageError as error:
            raise Refusal(error.format_message()) from error


@click.group(cls=Commands)
@click.version_option(package_name="searchclust")
def main() -> None:
    """Sort search results into labelled folders."""
