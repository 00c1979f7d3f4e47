"""The job's steps, each with what it reads."""
