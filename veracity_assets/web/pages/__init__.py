"""Pages, rendered on the server. They work without scripts, and load nothing from elsewhere."""
