"""`/api/v1`. Its routes and fields are public."""
