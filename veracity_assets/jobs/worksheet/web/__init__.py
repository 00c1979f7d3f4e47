"""The job's pages, and its part of the API."""
