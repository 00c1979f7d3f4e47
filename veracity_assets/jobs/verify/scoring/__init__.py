"""The arithmetic from judgments to verdicts. Nothing here calls a model."""
