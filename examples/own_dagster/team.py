"""A team's deployment, with an asset before Veracity's and one after: `dagster dev -f team.py`."""

from pathlib import Path

import dagster as dg

from veracity_assets import dagster_definitions, query

PROJECT = Path(__file__).parent


@dg.asset
def tip_line() -> None:
    (PROJECT / "claims.txt").write_text("The Quillhaven library is open on Mondays.\n")


@dg.asset(deps=[["veracity", "verdicts"]])
def corrections_column() -> None:
    refuted = query("SELECT claim FROM verdicts WHERE verdict = ?", "refuted", project=PROJECT)
    refuted.write_csv(PROJECT / "corrections.csv")


defs = dg.Definitions.merge(
    dg.Definitions(assets=[tip_line, corrections_column], executor=dg.in_process_executor),
    dagster_definitions(PROJECT, prefix="veracity", after={"claims": [tip_line]}),
)
