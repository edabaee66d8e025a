"""Times SearchClust through each of its interfaces, and prints the tables of docs/speed.md.

With no name, runs all but `papers`. The inputs come from the shared folder beside the checkout.
"""

import click

from benchmarks import comparison, files, load, methods, page, pictures, service
from benchmarks.papers.rerun import main as papers

SPEED = {
    "methods": methods.main,
    "service": service.main,
    "page": page.main,
    "comparison": comparison.main,
    "pictures": pictures.main,
    "files": files.main,
    "load": load.main,
}


@click.group(commands={**SPEED, "papers": papers}, invoke_without_command=True, help=__doc__)
@click.pass_context
def main(context: click.Context) -> None:
    if not context.invoked_subcommand:
        for command in SPEED.values():
            context.invoke(command)


if __name__ == "__main__":
    main()
