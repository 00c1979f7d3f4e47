"""The `worksheet` job: whether each claim in a piece has its note where a checklist wants it."""
