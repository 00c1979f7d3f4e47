"""How the job's steps are grouped into assets."""

from base64 import b64encode

from veracity_assets.engine.assets import Asset, Frames
from veracity_assets.engine.step import Derived
from veracity_assets.jobs.verify.gathering.quality import ASK_QUALITY
from veracity_assets.jobs.verify.reports.evaluation import plots, tables
from veracity_assets.jobs.verify.steps import config
from veracity_assets.jobs.verify.steps.results import CORRECTION_LOG

WITH_WRITTEN_REPLIES = (
    Derived(
        lambda panel, writer: panel.taking(ASK_QUALITY) or writer.judge, config.PANEL, config.WRITER
    ),
    "models",
)
IS_CORRECTED = Derived(bool, CORRECTION_LOG)
JUDGING_PROMPTS = ("quality_prompt", "directness_prompt", "direction_prompt")


def _calibration_figures(frames: Frames) -> dict[str, object]:
    """Dagster plots each number from run to run, which shows drift."""
    figures = frames[tables.CALIBRATION].select("figure", "value").drop_nulls().collect()
    drawn = {
        "reliability diagram": plots.reliability_plot(frames[tables.RELIABILITY_DIAGRAM].collect()),
        "risk against coverage": plots.risk_coverage_plot(frames[tables.RISK_COVERAGE].collect()),
    }
    images = (
        f"![{name}](data:image/svg+xml;base64,{b64encode(svg.encode()).decode()})"
        for name, svg in drawn.items()
    )
    shown = {"plots": " ".join(images), "preview": frames[tables.CALIBRATION]}
    return shown | {"cuts": frames[tables.CUTS]} | dict(figures.rows())


ASSETS = (
    Asset(
        "models",
        "settings",
        ("judges", "writer", "search_models", "procedure", "vendors", "trainings"),
        "The judges and search's models, with their revisions and roles.",
    ),
    Asset("gathering_dials", "settings", ("web_collections", "baseline_snapshot")),
    Asset(
        "scoring_dials",
        "settings",
        ("source_ladder", "mapping_dials", "clustering_dials", "trust_dials"),
        "The dials and source weights that turn answers into verdicts. They call no model.",
    ),
    Asset("rubric", "settings"),
    Asset("correction_log", "settings", optional=(IS_CORRECTED, "scoring_dials")),
    Asset("directness_prompt", "prompts"),
    Asset("direction_prompt", "prompts"),
    Asset("quality_prompt", "prompts", optional=WITH_WRITTEN_REPLIES),
    Asset(
        "claim_prompts",
        "prompts",
        tuple(f"{x}_prompt" for x in ("extract", "triage", "guidance", "decompose", "baseline")),
        "The prompts that extract, triage and decompose claims.",
        optional=WITH_WRITTEN_REPLIES,
    ),
    Asset(
        "search_prompts",
        "prompts",
        ("queries*_prompt", "roots*_prompt"),
        "The prompts that write queries and trace sources to their roots.",
        optional=WITH_WRITTEN_REPLIES,
    ),
    Asset(
        "second_look_prompts",
        "prompts",
        ("wording_prompt", "context_prompt", "advisor_prompt"),
        "The prompts of the examiner and the advisor.",
        optional=WITH_WRITTEN_REPLIES,
    ),
    Asset("extracted_claims", "claims", optional=(Derived(bool, config.ARTICLES), "claims")),
    Asset("claims", "claims"),
    Asset("claim_trees", "claims", ("triage", "queries", "baselines", "vanished")),
    Asset(
        "gathering",
        "evidence",
        ("first_*", "second_*", "escalated_*", "gate_*"),
        "Up to three passes of searching and asking judges, each chosen by the one before it.",
    ),
    Asset("retrieval_results", "stages", parents=("sections",)),
    Asset("clusters", "stages"),
    Asset("judgments", "stages", ("provenance",), parents=JUDGING_PROMPTS),
    Asset(
        "second_look",
        "evidence",
        ("polarity_checks", "examinations", "advice"),
        "Polarity checks, and what the examiner and the advisor make of the evidence as a whole.",
    ),
    Asset("corrections", "reviews", optional=(IS_CORRECTED, "leaf_scores")),
    Asset("leaf_scores", "stages"),
    Asset("verdicts", "stages"),
    Asset("snapshots", "records"),
    Asset("calibration", "records", metadata=_calibration_figures),
)
