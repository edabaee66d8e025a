"""The SearchClust site and command line."""
