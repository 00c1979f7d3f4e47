"""Each row's two calls, from its four facts. README.md has these rules in words."""

from typing import Any

Json = dict[str, Any]
HORIZONS = {"period_ended": "historical", "future_outcome": "forward_looking"}


def recompute(manifest: Json, pieces: Json) -> Json:
    rules = manifest["rules"]["by_kind"]
    return {
        name: {"rows": {row["claim_code"]: calls(row, rules) for row in piece["facts"]}}
        for name, piece in pieces.items()
    }


def calls(row: Json, rules: Json) -> Json:
    rule, voice, note = rules.get(row["claim_kind"]), row["asserted_by"], row["note_placement"]
    if voice == "third_party":
        disclosure = "not_required"
    elif not rule or voice != "firm" or note == "unread":
        disclosure = "not_determined"
    elif note == "in_this_block" or (note == "elsewhere_in_piece" and rule["note"] == "anywhere"):
        disclosure = "carried"
    else:
        disclosure = "not_carried"
    return {"disclosure": disclosure, "horizon": HORIZONS.get(row["time_frame"], "not_determined")}
