"""The pages that take a file or pasted text, and the downloads of a search's folders."""
