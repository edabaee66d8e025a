"""Reruns both papers' experiments, and writes their tables and plots into docs/papers.md."""
