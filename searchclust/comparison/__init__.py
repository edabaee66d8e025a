"""Methods side by side on one list, and the judging that scores them."""
