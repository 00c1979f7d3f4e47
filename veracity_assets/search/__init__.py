"""Finding the documents that bear on a sentence."""
