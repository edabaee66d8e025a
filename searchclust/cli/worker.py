"""`searchclust worker`"""

import click


@click.command()
def command() -> None:
    """Run one more worker.

    Give it the same settings as the server. On another machine it needs REDIS_URL and
    DATABASE_URL.
    """
    from searchclust import startup, worker

    startup.prepare()
    worker.work()
