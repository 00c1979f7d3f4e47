"""With this folder on PYTHONPATH, every process that a test starts uses the stand-in models."""

from stand_in import StandIn

StandIn().install()
