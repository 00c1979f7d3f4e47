"""The `verify` job, as plain functions from frames to frames."""
