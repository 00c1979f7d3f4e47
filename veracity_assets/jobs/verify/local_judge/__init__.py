"""How the built-in judge reads a document: which passages, in what context, to what end."""
