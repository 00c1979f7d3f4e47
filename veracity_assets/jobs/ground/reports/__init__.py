"""What is reported of a `ground` dataset."""
