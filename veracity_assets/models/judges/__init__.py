"""The kinds of judge, one a file. `project/providers.py` lists them."""
