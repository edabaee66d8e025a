"""The map of a search's results, and the page that shows how folders are made."""
