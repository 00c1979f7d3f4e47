"""How the job's steps are grouped into assets."""

from veracity_assets.engine.assets import Asset

MODELS = ("worksheet_judges", "worksheet_languages", "worksheet_embedder", "send_uncut")
ASSETS = (
    Asset("worksheet_models", "settings", MODELS, "The judges and the embedder, with revisions."),
    Asset("checklist_rules", "settings"),
)
