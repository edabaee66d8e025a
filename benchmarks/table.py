"""Figures are printed as Markdown, ready for the docs."""

from collections.abc import Iterable, Sequence

import click


def echo_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    rule = ["---", *["---:"] * (len(header) - 1)]
    for cells in (header, rule, *rows):
        click.echo(f"| {' | '.join(cells)} |")
    click.echo()
