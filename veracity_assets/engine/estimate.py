"""How many calls a run will make, and what they will cost."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from veracity_assets.jobs.verify.gathering.open_calls import LIKELY, MOST, OpenCalls
from veracity_assets.models.calls import Counts, Wanted
from veracity_assets.models.chat.messages import CHARS_PER_TOKEN
from veracity_assets.project.project import Project
from veracity_assets.project.services import ChatJudgeSettings

FRAME_TOKENS = 150
"""The schema, and the words around a prompt's body."""
USUAL_TOKENS = {
    "extract": (700, 400),
    "decompose": (40, 120),
    "queries": (40, 70),
    "queries_side": (80, 30),
    "quality": (330, 20),
    "directness": (400, 20),
    "direction": (400, 60),
    "polarity": (400, 60),
    "roots": (900, 40),
    "roots_canon": (250, 30),
    "baseline": (40, 20),
    "triage": (40, 40),
    "wording": (40, 80),
    "context": (2000, 150),
    "advisor": (2000, 120),
    "support": (1500, 120),
    "worksheet": (2500, 900),
}
"""In a call's material, which a certain call gives exactly, and in its reply."""
COUNTED_APART = ("polarity", "baseline", "wording", "context", "advisor", "support")
"""Of these, the open calls do not include the certain ones."""


@dataclass
class Estimate:
    certain: dict[str, Wanted] = field(default_factory=dict)
    """The very requests that a run will send, by key."""
    open: list[OpenCalls | Counts] = field(default_factory=list)

    @property
    def most(self) -> int:
        return math.ceil(len(self.certain) + sum(self._beyond(most=True).values()))

    @property
    def judges(self) -> set[str]:
        """Those that may be called."""
        return {one.judge for one in self.certain.values()} | {
            judge for judge, _ in self._beyond(most=True)
        }

    def unpriced(self, project: Project) -> list[str]:
        judges = {name: project.settings.judges[name] for name in sorted(self.judges)}
        return [
            name
            for name, own in judges.items()
            if isinstance(own, ChatJudgeSettings) and own.price(0, 0) is None
        ]

    def cost_usd(self, project: Project) -> float:
        """Of the certain calls and the likely ones, for the judges that have prices."""
        counts = defaultdict(float, self._beyond(most=False))
        material = defaultdict(float, {k: n * USUAL_TOKENS[k[1]][0] for k, n in counts.items()})
        for judge, call, chars in self.certain.values():
            counts[judge, call] += 1
            material[judge, call] += chars / CHARS_PER_TOKEN
        cost = 0.0
        for (judge, call), count in counts.items():
            if isinstance(settings := project.settings.judges[judge], ChatJudgeSettings):
                body = project.prompt("direction" if call == "polarity" else call).body
                read = material[judge, call] + count * (FRAME_TOKENS + len(body) / CHARS_PER_TOKEN)
                cost += settings.price(read, count * USUAL_TOKENS[call][1]) or 0
        return round(cost, 6)

    def _beyond(self, *, most: bool) -> Counts:
        """Open calls that are not among the certain ones."""
        counts: Counts = defaultdict(float)
        for shard in self.open:
            own = shard.count(MOST if most else LIKELY) if isinstance(shard, OpenCalls) else shard
            for key, count in own.items():
                counts[key] += count
        certain = Counter((one.judge, one.call) for one in self.certain.values())
        certain = Counter({k: n for k, n in certain.items() if k[1] not in COUNTED_APART})
        return {key: n - certain[key] for key, n in counts.items() if n > certain[key]}
