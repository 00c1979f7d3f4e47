"""What is reported of a `verify` dataset."""
