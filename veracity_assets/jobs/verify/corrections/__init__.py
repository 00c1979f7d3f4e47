"""Editors' corrections: the review log, which corrections are in force, and their effect."""
