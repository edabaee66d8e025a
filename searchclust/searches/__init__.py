"""Stored searches and the work on them. Pages and the API use `service` and nothing deeper."""
