"""How the job's steps are grouped into assets."""

from veracity_assets.engine.assets import Asset

MODELS = ("ground_judges", "ground_languages", "ground_embedder")
ASSETS = (
    Asset("ground_models", "settings", MODELS, "The judges and the embedder, with revisions."),
    Asset("thresholds", "settings"),
    Asset("units", "texts", ("text_sources",)),
    Asset("unit_judgments", "grounding", ("passages", "unit_evidence")),
)
