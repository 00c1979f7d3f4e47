"""Finding evidence for each leaf, and asking the judges about it."""
