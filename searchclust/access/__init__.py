"""Who may reach the site, from where and how often."""
