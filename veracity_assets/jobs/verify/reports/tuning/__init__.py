"""Fitting dials to labels, from answers that are already stored. No model is called."""
