"""How many calls a run will make, and what they will cost."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from veracity_assets.models.calls import Wanted
from veracity_assets.models.chat.messages import CHARS_PER_TOKEN
from veracity_assets.project.project import Project
from veracity_assets.project.services import ChatJudgeSettings
from veracity_assets.verify.gathering.open_calls import LIKELY, MOST, Counts, OpenCalls

USUAL_TOKENS = {
    "decompose": (200, 120),
    "queries": (200, 70),
    "queries_side": (220, 30),
    "quality": (450, 20),
    "directness": (500, 20),
    "direction": (550, 60),
    "polarity": (550, 60),
    "roots": (900, 40),
    "roots_canon": (400, 30),
    "baseline": (130, 20),
}
"""Read beyond the prompt's own body, and written, by a call that cannot be rendered yet."""


@dataclass
class Estimate:
    certain: dict[str, Wanted] = field(default_factory=dict)
    """The very requests that a run will send, by key."""
    open: list[OpenCalls] = field(default_factory=list)

    @property
    def most(self) -> int:
        return math.ceil(len(self.certain) + sum(self._beyond(most=True).values()))

    @property
    def judges(self) -> set[str]:
        """Those that may be called."""
        return {one.judge for one in self.certain.values()} | {
            j for j, _ in self._beyond(most=True)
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
        cost = sum(one.usd or 0 for one in self.certain.values())
        for (judge, call), count in self._beyond(most=False).items():
            if isinstance(settings := project.settings.judges[judge], ChatJudgeSettings):
                body = project.prompt("direction" if call == "polarity" else call).body
                read, written = USUAL_TOKENS[call]
                cost += count * (settings.price(read + len(body) / CHARS_PER_TOKEN, written) or 0)
        return round(cost, 6)

    def _beyond(self, *, most: bool) -> Counts:
        """Open calls that are not among the certain ones."""
        counts: Counts = defaultdict(float)
        for shard in self.open:
            for key, count in shard.count(MOST if most else LIKELY).items():
                counts[key] += count
        certain = Counter((one.judge, one.call) for one in self.certain.values())
        # A rehearsal's failed rows include its certain calls, except of these two kinds.
        certain = Counter(
            {k: n for k, n in certain.items() if k[1] not in ("polarity", "baseline")}
        )
        return {key: n - certain[key] for key, n in counts.items() if n > certain[key]}
