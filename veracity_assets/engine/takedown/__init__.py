"""`veracity purge`: removing one document's text from everything that a project has stored."""
