"""Reading what users have: tables, documents, and the sections that search works on."""
