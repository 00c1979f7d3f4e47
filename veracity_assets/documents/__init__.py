"""Reading users' tables and documents, and cutting documents into sections for search."""
