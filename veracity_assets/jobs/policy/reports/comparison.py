"""The answers that differ between two snapshots, or under other dials, and why."""

from collections.abc import Iterator, Mapping

from veracity_assets.engine.reports.changes import (
    Change,
    Settings,
    changes_between,
    dial_changes,
    model_name,
    overview,
    prompt_name,
)
from veracity_assets.engine.reports.ordering import in_natural_order
from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.policy.answer import Case, answer
from veracity_assets.jobs.policy.evidence import Evidence
from veracity_assets.jobs.policy.reports.explanation import claims_snapshot
from veracity_assets.jobs.policy.snapshots import PolicySnapshot
from veracity_assets.jobs.verify.reports import causes as of_claims
from veracity_assets.store.snapshots import Json, differences

OF_ANSWER = ("status", "option_id", "confidence")


def difference(before: PolicySnapshot, after: PolicySnapshot) -> Json:
    """Only the questions that both have are compared."""
    shared = in_natural_order(before.index.keys() & after.index.keys())
    changes, moved = setting_changes(before, after), []
    for name in shared:
        (old, said), (new, says) = before.case(name), after.case(name)
        if row := _moved(new, said, says):
            moved.append(row | {"causes": causes_of(old, new, changes)})
    head = overview(before.id, after.id, changes, before.index.keys(), after.index.keys())
    return head | _totals(len(shared), moved)


def rescore(published: Published, dataset: str, values: Mapping[str, object]) -> Json:
    snapshot = PolicySnapshot(published.folder(dataset))
    dials = snapshot.manifest.dials.override(values, "--set")
    cases = map(snapshot.case, sorted(snapshot.index))
    moved = [row for case, said in cases if (row := _moved(case, said, answer(case, dials)))]
    changed = dial_changes(values, dict(snapshot.manifest.dials), dict(dials))
    return {"dataset": dataset, "dials": changed} | _totals(len(snapshot.index), moved)


def setting_changes(before: PolicySnapshot, after: PolicySnapshot) -> list[Change]:
    """Its own, and those of its claims where both of their snapshots are at hand."""
    old, new = (claims_snapshot(x.folder, x.manifest.claims_snapshot) for x in (before, after))
    theirs = of_claims.setting_changes(old.manifest, new.manifest) if old and new else []
    return list(dict.fromkeys([*changes_between(_settings(before), _settings(after)), *theirs]))


def _settings(snapshot: PolicySnapshot) -> Settings:
    manifest = snapshot.manifest
    return {
        **{("dial", name): str(value) for name, value in manifest.dials},
        **{("prompt", call): prompt_name(stated) for call, stated in manifest.prompts.items()},
        **{("judge", name): model_name(stated) for name, stated in manifest.judges.items()},
    }


def _totals(count: int, moved: list[Json]) -> Json:
    moved.sort(key=lambda row: not row["flipped"])
    return {"questions": count, "flips": sum(row["flipped"] for row in moved), "moved": moved}


def _moved(case: Case, before: Json, after: Json) -> Json | None:
    """`flipped` is true where the status, the option or any frame's first place changed."""
    if not any(differences("", before, after)):
        return None
    old, new = (
        {(x["option_id"], x["outcome_id"]): x for x in y["effects"]} for y in (before, after)
    )
    effects = [
        {"option_id": key[0], "outcome_id": key[1]}
        | _both(old[key], effect, "finding", "certainty")
        for key, effect in new.items()
        if key in old and any(old[key][x] != effect[x] for x in ("finding", "certainty"))
    ]
    then, now = _firsts(before), _firsts(after)
    frames = [
        {"frame_id": name, "first_before": then[name], "first_after": now[name]}
        for name in now
        if then.get(name, now[name]) != now[name]
    ]
    return {
        "question_id": case.question.id,
        "question": case.question.question,
        **_both(before, after, *OF_ANSWER),
        "flipped": bool(frames) or any(before[x] != after[x] for x in OF_ANSWER[:2]),
        "frames": frames,
        "effects": effects,
    }


def _both(before: Json, after: Json, *names: str) -> Json:
    sides = {"before": before, "after": after}
    return {f"{name}_{when}": side[name] for name in names for when, side in sides.items()}


def _firsts(said: Json) -> dict[str, list[str]]:
    firsts: dict[str, list[str]] = {}
    for row in (row for row in said["option_scores"] if row["confidence"]):
        firsts.setdefault(row["frame_id"], []).append(row["option_id"])
    return firsts


def causes_of(before: Case, after: Case, changes: list[Change]) -> list[str]:
    old, new = before.question, after.question
    frames = [{frame.id: frame for frame in x.frames} for x in (old, new)]
    edited = (x for x in sorted(frames[0] | frames[1]) if frames[0].get(x) != frames[1].get(x))
    causes = [f"the frame '{name}' was edited" for name in edited]
    if old.model_copy(update={"frames": new.frames}) != new:
        causes.append("the question was edited")
    earlier = {(x.option_id, x.outcome_id): x for x in before.evidence}
    for evidence in (x for x in after.evidence if (x.option_id, x.outcome_id) in earlier):
        causes += _of_evidence(earlier[evidence.option_id, evidence.outcome_id], evidence)
    return list(dict.fromkeys([*causes, *map(str, changes)])) or ["its claims were scored again"]


def _of_evidence(before: Evidence, after: Evidence) -> Iterator[str]:
    if before.is_incomplete != after.is_incomplete:
        yield "calls failed" if after.is_incomplete else "failed calls were answered"
        return
    effect = f"'{after.option_id}' on '{after.outcome_id}'"
    then, now = ({y for x in z.claims.values() for y in x.corrections} for z in (before, after))
    yield from (f"an editor's correction: {did}, for {effect}" for did in sorted(now - then))
    yield from (f"a correction ended: {did}, for {effect}" for did in sorted(then - now))
    old, new = ({item.item_id: item for item in x.items} for x in (before, after))
    for item_id in sorted(old | new):
        if any(did.endswith(f" {item_id}") for did in then ^ now):
            continue
        if item_id not in old:
            yield f"new evidence: {item_id}"
        elif item_id not in new:
            yield f"{item_id} no longer counts"
        elif old[item_id] != new[item_id]:
            yield f"{item_id} is read or weighed differently"
