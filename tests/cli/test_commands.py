import duckdb
import pytest

from tests.doubles.sandbox import Sandbox, veracity

pytestmark = pytest.mark.slow

VIEWS = {
    "corpus": "collection, doc_id, title, text, url, published, source_type",
    "sections": "collection, doc_id, section_id, heading, start_char, end_char, text",
    "retrieval_results": "dataset, claim_id, leaf_id, item_id, doc_id, rank, "
    "retrieval_pass, excerpt",
    "judgments": "dataset, claim_id, leaf_id, item_id, judge, quality, directness, direction, "
    "strength, basis, status",
    "clusters": "dataset, claim_id, leaf_id, item_id, cluster_id, root",
    "leaf_scores": "dataset, claim_id, leaf_id, judge, log_odds, p, mass, mass_for, mass_against, "
    "mass_mixed, one_sided, verdict",
    "verdicts": "dataset, claim_id, claim, tree, p, verdict",
    "snapshots": "dataset, snapshot_id, path, created_at",
    "model_calls": "call, prompt_version, judge, model, input_tokens, output_tokens, cost_usd, "
    "latency_ms, status",
}


def test_a_run_gives_verdicts_that_any_duckdb_client_can_query(built):
    assert built.verdicts() == {
        "otters": "supported",
        "herons": "refuted",
        "moss": "unclear",
        "comets": "insufficient_evidence",
    }
    with duckdb.connect(built.root / "warehouse" / "veracity.duckdb", read_only=True) as client:
        for view, columns in VIEWS.items():
            assert client.sql(f"SELECT {columns} FROM {view}").fetchall()


def test_only_one_sided_leaves_get_a_second_pass_of_unseen_items(built):
    query = (
        "SELECT claim_id, list(rank ORDER BY rank) FROM retrieval_results WHERE retrieval_pass = 2"
    )
    assert dict(built.sql(f"{query} GROUP BY 1")) == {
        name: [4, 5] for name in ("otters", "herons", "comets")
    }
    assert built.json("explain", "main", "otters")["leaves"][0]["second_pass"] == "stayed"


def test_the_pushes_that_explain_shows_add_up_to_the_log_odds(built):
    [leaf] = built.json("explain", "main", "herons")["leaves"]
    items = [item for cluster in leaf["clusters"] for item in cluster["items"]]
    assert sum(item["judgments"][0]["push"] for item in items) == pytest.approx(leaf["log_odds"])
    shown = built("explain", "main", "herons").out
    assert "refuted" in shown and "notes/herons-a" in shown and "not the locked values" in shown
    assert "Off topic: 3 items" in shown


def test_users_text_is_not_markup_or_control_codes_in_a_terminal(built):
    built.claims["odd"] = "[/bold] Otters :smile: eat \x1b[2Jurchins."
    built.save().build()
    for command in (["explain", "main", "odd"], ["sql", "SELECT claim FROM verdicts"]):
        shown = built(*command).out
        assert "[/bold] Otters :smile:" in shown and "\x1b" not in shown


def test_reports_say_when_they_are_stale(built):
    assert built("eval", "main").err == ""
    built.main["dials"]["scale"] = 3.0
    outcome = built.save()("eval", "main", "--json")
    assert "stale (scale: 2.0 \u2192 3.0" in outcome.err
    assert (outcome.json["n"], outcome.json["accuracy"]) == (4, 0.75)


def test_sql_prints_valid_json_for_any_value(built):
    query = "SELECT 1.5 AS a, 'nan'::DOUBLE AS b, DATE '2020-01-02' AS c, [1] AS d, NULL AS e"
    assert built.sql(query) == [(1.5, "NaN", "2020-01-02", [1], None)]


def test_check_needs_no_project_and_leaves_none(tmp_path, models):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "one.txt").write_text("Herons do not nest underground.")
    (tmp_path / "notes" / "broken.pdf").write_text("%PDF-1.7")
    outcome = veracity("check", "Herons nest underground.", "--corpus", "notes")
    assert outcome.status == 0
    assert "refuted" in outcome.out and "one.txt" in outcome.out
    assert "broken.pdf: damaged" in outcome.err
    assert not (tmp_path / "warehouse").exists()

    models.asked.clear()
    assert (
        veracity("check", "Herons nest underground.", "--corpus", "notes", "--json").json["p"]
        < 0.35
    )
    assert not models.asked


def test_check_in_a_project_searches_its_collections(built):
    assert built.json("check", "Spring tides follow the moon.")["verdict"] == "supported"


def test_a_new_project_runs_once_it_has_inputs_and_advises_on_thin_evidence(tmp_path, models):
    assert veracity("init", "desk").status == 0
    desk = Sandbox(tmp_path / "desk")
    desk.write("data/documents/one.md", "Otters eat urchins.")
    desk.write("data/documents/broken.pdf", "%PDF-1.7")
    desk.write("data/claims.csv", "claim,Desk Note\nOtters eat urchins.,urgent\n")
    desk.json("run")
    assert desk.sql("SELECT verdict FROM verdicts") == [("supported",)]
    settings = (desk.root / "veracity.toml").read_text()
    desk.write("veracity.toml", settings.replace('rubric = "single_source"', ""))
    outcome = veracity("--project", desk.root, "run")
    assert outcome.status == 0
    assert '"single_source"' in outcome.err and "broken.pdf: damaged, or not a PDF" in outcome.err
    assert desk.sql("SELECT input FROM rejected_inputs") == [("broken.pdf",)]
    assert desk.sql("SELECT verdict, desk_note FROM verdicts") == [
        ("insufficient_evidence", "urgent")
    ]
    assert "already exists" in veracity("init", "desk").err


def test_a_rubric_in_which_one_document_is_enough_is_not_advised_against(tmp_path, models):
    assert veracity("init", "desk").status == 0
    desk = Sandbox(tmp_path / "desk")
    desk.write("data/documents/one.md", "Otters eat urchins.")
    desk.write("data/claims.csv", "claim\nThe bridge opened in spring.\n")
    desk.write("rubric/own.toml", (desk.root / "rubric/single_source.toml").read_text())
    settings = (desk.root / "veracity.toml").read_text()
    desk.write("veracity.toml", settings.replace('rubric = "single_source"', 'rubric = "own"'))
    outcome = veracity("--project", desk.root, "run")
    assert desk.sql("SELECT verdict FROM verdicts") == [("insufficient_evidence",)]
    assert "single_source" not in outcome.err
