"""Editors' corrections: from the review log, through those in force, to the verdict."""
