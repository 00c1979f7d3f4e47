"""What enters a pool, and which of its items count as one source."""

import random

import pytest

STORY = (
    "Otters eat urchins, a keeper at the aquarium told visitors on Monday while the tanks were "
    "being cleaned. The animals crack each shell on a stone that they carry under one arm, and "
    "can finish several dozen before noon. Tickets for the feeding go on sale next week."
)


def pool(project, documents, **claim):
    project.main["dials"] = {"second_pass_items": 0}
    project.save().write_rows("notes.jsonl", documents)
    project.write_rows("claims.jsonl", [{"id": "c", "claim": "Otters eat urchins."} | claim])
    project.build()
    query = "FROM retrieval_results JOIN clusters USING (item_id) JOIN judgments USING (item_id)"
    return {row["doc_id"]: row for row in project.json("sql", f"{query} ORDER BY rank")}


def reworded(seed):
    draw = random.Random(seed)
    claim, rest = STORY.split(",", 1)
    return f"{claim}, " + " ".join(f"w{seed}" if draw.random() < 0.12 else w for w in rest.split())


def test_a_flood_of_reworded_copies_is_one_item_and_leaves_room(project):
    flood = [{"id": f"copy-{n:02}", "text": reworded(n), "source_type": "blog"} for n in range(40)]
    found = pool(project, [*flood, {"id": "study", "text": "Otters do not eat urchins."}])
    assert "study" in found
    assert sum(len(item["outlets"]) for item in found.values()) == 41
    assert len({item["cluster_id"] for item in found.values()}) == 2


def test_the_first_printing_speaks_for_a_flood_of_short_posts(project):
    def post(number):
        draw, words = (
            random.Random(number),
            [
                "Tell",
                "all",
                "of",
                "your",
                "friends",
                "that",
                "otters",
                "eat",
                "urchins",
                "by",
                "the",
                "ton",
            ],
        )
        for at in draw.sample(range(len(words)), 2):
            words[at] = draw.choice(["not", "twelve", "kelp", "sand"])
        return {"id": f"post-{number:02}", "text": " ".join(words), "source_type": "blog"}

    found = pool(project, [post(number) for number in range(60)])
    assert {name: len(item["outlets"]) for name, item in found.items()} == {"post-00": 60}


def test_a_correction_does_not_vanish_behind_the_story_it_corrects(project):
    copies = [{"id": f"copy-{n}", "text": STORY} for n in range(5)]
    found = pool(project, [*copies, {"id": "fix", "text": STORY.replace("eat", "do not eat")}])
    assert {name: item["direction"] for name, item in found.items()} == {"copy-0": 1, "fix": -1}


def test_items_with_one_origin_share_a_cluster(project):
    texts = {
        "paper": {"text": "Otters eat urchins in our trial.", "doi": "10.1234/ABC"},
        "report": {"text": "A study finds otters eat urchins (doi.org/10.1234/abc)."},
        "stated": {"text": "Urchins are what otters eat, we hear.", "root": "paper"},
        "wire-a": {"text": "OSLO (Reuters) - Hungry otters eat urchins."},
        "wire-b": {"text": "According to Reuters, urchins get eaten by otters nightly."},
        "alone": {"text": "From my boat I watched two otters eat urchins."},
    }
    found = pool(project, [{"id": k, "source_type": "news"} | v for k, v in texts.items()])
    clusters = {}
    for name, item in sorted(found.items()):
        clusters.setdefault(item["cluster_id"], []).append(name)
    assert list(clusters.values()) == [
        ["alone"],
        ["paper", "report", "stated"],
        ["wire-a", "wire-b"],
    ]


def test_nothing_later_than_as_of_is_found_and_a_retraction_counts_for_nothing(project):
    documents = [
        {"id": "early", "text": "Otters eat urchins.", "published": "2020", "status": "Retracted"},
        {"id": "late", "text": "Sea otters were seen to eat many urchins.", "published": "2024"},
    ]
    found = pool(project, documents, as_of="2022-01-01")
    assert {name: item["status"] for name, item in found.items()} == {"early": "retracted"}
    assert project.sql("SELECT p, verdict FROM verdicts") == [(0.5, "insufficient_evidence")]


def test_an_excerpt_is_the_slice_of_a_long_document_that_matters(project):
    filler = " ".join(f"Paragraph {n} is about the weather." for n in range(300))
    text = f"{filler} Otters eat urchins. {filler}"
    item = pool(project, [{"id": "long", "text": text}])["long"]
    assert item["excerpt"] == text[item["start_char"] : item["end_char"]]
    assert item["direction"] == 1


@pytest.mark.parametrize(("kind", "is_read"), [("preprint", True), ("news", False)])
def test_the_nli_model_reads_a_papers_closing_sentence_and_not_a_storys(
    project, models, kind, is_read
):
    text = "Otters eat urchins. Most otters eat many urchins.\n\nSo ends the long report."
    pool(project, [{"id": kind, "source_type": kind, "text": text}])
    assert any("So ends" in premise for premise, _ in models.requests("entailment")) == is_read


def test_the_nli_model_reads_the_title_unless_the_prompt_says_not_to(project, models):
    documents = [{"id": "a", "title": "A  census", "text": "Otters eat urchins."}]
    assert pool(project, documents)["a"]["quote"] == "Otters eat urchins."
    project.edit_shipped("prompts/direction_v2.md", "with_title = true", "with_title = false")
    pool(project, documents)
    premises = [premise for premise, leaf in models.requests("entailment") if "false" not in leaf]
    assert premises == ["A census. Otters eat urchins.", "Otters eat urchins."]
