import re
from pathlib import Path

REGISTER = {
    "b-17": "The Gannet Point lighthouse is 31 metres high.",
    "b-18": "The swing bridge is 64 metres long.",
}


def read_subtitles(path: Path) -> dict:
    """A reader gives the text, or a mapping with any of a document's columns."""
    lines = path.read_text(encoding="utf-8").splitlines()
    spoken = (line for line in lines if line and not line.isdigit() and "-->" not in line)
    return {"text": " ".join(spoken), "title": path.stem.replace("-", " ")}


def search_register(query: str, limit: int) -> list[dict]:
    """A source gives documents, best first. Veracity cuts, ranks and caches them."""
    wanted = set(query.lower().split())
    best = sorted(REGISTER, key=lambda key: -len(wanted & set(REGISTER[key].lower().split())))
    return [{"id": key, "text": REGISTER[key]} for key in best[:limit]]


def compare_figures(evidence: str, statement: str) -> tuple[float, float, float]:
    """A judge gives the chances that the evidence supports it, does neither, and refutes it."""
    stated, found = (set(re.findall(r"\d+", text)) for text in (statement, evidence))
    if not stated or not found:
        return 0.05, 0.9, 0.05
    return (0.9, 0.05, 0.05) if stated <= found else (0.05, 0.05, 0.9)
