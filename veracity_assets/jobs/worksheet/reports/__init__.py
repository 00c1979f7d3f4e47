"""What is reported of a `worksheet` dataset."""
