"""The values that every decision to gather more is made with, whatever a project's files say.

This is why an edit to a scoring dial, the mapping or the ladder never calls a model. Changing a
value here changes which calls every project makes.
"""

from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.project.ladder import Ladder

GATE_DIALS = Dials()
GATE_LADDER = Ladder()
