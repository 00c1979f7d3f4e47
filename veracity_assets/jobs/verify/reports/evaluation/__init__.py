"""Scoring verdicts against gold labels. A figure that was not measured is None, not zero."""
