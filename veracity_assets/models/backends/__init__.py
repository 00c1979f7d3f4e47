"""The runtimes of local models, one a file. `project/providers.py` lists them."""
