"""How far to trust a verdict, laid out for a terminal."""

from collections.abc import Iterator

from rich.text import Text

from veracity_assets.cli.output import DOT, printable, spaced
from veracity_assets.jobs.verify.trust.confidence import BOUND_BY
from veracity_assets.store.snapshots import Json

ACTION_COLOURS = {"safe_to_send": "bold green", "needs_review": "bold yellow"}
ITEMS_NAMED = 5


def standing(claim: Json) -> Text:
    """The rating, confidence and action. A confidence is never shown without its action."""
    marks = {f"the {who}'s": claim["rated_by"] == who for who in ("advisor", "editor")}
    marks |= {name: claim[name] for name in ("verified", "provisional")}
    said = "".join(f" ({mark})" for mark, applies in marks.items() if applies)
    parts = [Text(f"rated {spaced(claim['rating'])}{said}", "bold")] if claim["rating"] else []
    if claim["confidence"] is not None:
        parts.append(Text(f"confidence {claim['confidence']:.2f}"))
    action = Text(spaced(claim["action"]), ACTION_COLOURS.get(claim["action"], "bold cyan"))
    return Text(DOT).join([*parts, action])


def trust_lines(claim: Json) -> Iterator[Text]:
    yield standing(claim)
    yield from (Text(printable(line), "dim") for line in _reasons(claim) if line)
    for flag in claim["findings"]:
        items = flag["items"][:ITEMS_NAMED] + ["..."] * (len(flag["items"]) > ITEMS_NAMED)
        named = f" ({', '.join(items)})" if items else ""
        yield Text.assemble(
            (f"Flag: {spaced(flag['flag'])}. ", "bold yellow"), printable(flag["detail"] + named)
        )
    for examination in claim["examinations"]:
        if examination["found"] and examination["signal"] not in claim["flags"]:
            said = f"{examination['signal'].capitalize()}: {examination['reason']}"
            yield Text(printable(said), "yellow")
    if (advice := claim["advice"]) and advice["reason"]:
        did = "concurs with" if advice["outcome"] == "concurs" else "revises"
        yield Text(
            printable(f"The advisor {did} {spaced(advice['shown_rating'])}: {advice['reason']}")
        )


def _reasons(claim: Json) -> Iterator[str | None]:
    yield claim["action_reason"]
    yield claim["footnote"]
    if claim["ceiling"]:
        yield f"Confidence is at the ceiling for {BOUND_BY[claim['ceiling']]}."
    if claim["field_reliability"] is not None:
        yield f"Its field's reliability is {claim['field_reliability']:.2f} (not multiplied in)."
    for vote in claim["votes"]:
        sure = "" if vote["confidence"] is None else f", {vote['confidence']:.2f}"
        yield f"Vote of {vote['judge']} ({vote['model']}): {vote['vote']}{sure}."
    if first := claim["escalation"]:
        why = spaced(", ".join(first["flags"]))
        yield f"Run again at full depth, for {why}. It was {spaced(first['first_verdict'])} before."
    if claim["unchecked"]:
        yield f"Not checked: {spaced(', '.join(claim['unchecked']))}."
