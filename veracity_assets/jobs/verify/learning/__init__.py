"""Learning from labels: examples for `train`, and folds that keep a source on one side."""
