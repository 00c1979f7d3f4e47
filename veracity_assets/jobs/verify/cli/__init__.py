"""The job's commands, and how its reports are printed."""
