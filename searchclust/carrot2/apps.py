from django.apps import AppConfig


class Carrot2Config(AppConfig):
    name = "searchclust.carrot2"

    def ready(self) -> None:
        """A broken template stops the start."""
        from searchclust.carrot2.request_templates import templates

        templates()
