"""Web collections. Every search and page is kept in the call cache, and never fetched twice."""
