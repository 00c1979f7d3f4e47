"""`veracity purge`: one document's text, taken out of everything that a project has stored."""
