"""`veracity serve`: pages for people, and an API for programs. Both read what a run published."""
