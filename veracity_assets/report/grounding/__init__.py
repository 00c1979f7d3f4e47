"""What is read from a `ground` dataset's results: figures, fitted thresholds and differences."""
