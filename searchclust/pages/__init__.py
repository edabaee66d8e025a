"""The home page, the results page and the frame that every page shares."""
