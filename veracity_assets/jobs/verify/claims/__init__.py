"""From a file of claims to the leaves that evidence is sought for."""
