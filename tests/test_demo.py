"""The demo on the real models, which are downloaded on first use."""

import pytest

from tests.doubles.sandbox import Sandbox, veracity

pytestmark = pytest.mark.slow


def test_the_demo_shows_what_it_says(tmp_path):
    veracity("init", "demo", "--demo")
    demo = Sandbox(tmp_path / "demo")
    assert demo.json("run")["rejected_inputs"] == []
    assert dict(demo.sql("SELECT claim_id, verdict FROM verdicts")) == {
        **dict.fromkeys(["barrier", "lighthouse", "finest", "library"], "supported"),
        **dict.fromkeys(["bridge", "lead", "ferry"], "refuted"),
        **dict.fromkeys(["seal", "kelp", "observatory"], "insufficient_evidence"),
        "oysters": "unclear",
        "phare": "not_checkable",
    }
    ratings = dict(demo.sql("SELECT claim_id, rating FROM verdicts"))
    assert [ratings[name] for name in ("barrier", "oysters", "lead")] == ["true", "mixed", "false"]
    sides = """
        SELECT direction, count(*), sum(len(outlets)) FROM judgments JOIN retrieval_results
        USING (claim_id, item_id) WHERE claim_id = 'lead' AND direction <> 0 GROUP BY 1 ORDER BY 1
    """
    assert demo.sql(sides) == [(-1, 3, 3), (1, 1, 20)]
    assert demo("reproduce", "demo").status == 0
    served = dict(demo.sql("SELECT text_id, count(*) FROM served_units GROUP BY 1"))
    assert served == {"barrier": 1, "bridge": 1, "lighthouse": 3}
    assert [unit["text_id"] for unit in demo.json("review", "summaries")] == ["visitors"]
    sheets = demo.json("eval", "marketing")
    assert sheets["mistakes"] == [] and sheets["figures"]["found"]["count"] == 9
