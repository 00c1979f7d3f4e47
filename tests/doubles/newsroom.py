"""A project with a dataset of each job, whose every field holds markup and formulas."""

from functools import partial

from fastapi.testclient import TestClient

from tests.doubles.browser import eventually
from tests.doubles.generated import FACTS, INVENTED, SOURCE
from tests.doubles.pieces import CHECKLIST, RENT, USUAL
from tests.doubles.sandbox import Sandbox
from veracity_assets.project.project import Project
from veracity_assets.web.app import create_app
from veracity_assets.web.runs import run_once

MARKUP = '"><img src=x onerror=alert(1)></script><b id="planted">{{7*7}}'
FORMULA = '=HYPERLINK("https://example.org")'
ODD_ID = "a/b?c#d <i> 5%"
DOUBTFUL, WITHHELD = "About 41,000 gulls came.", INVENTED
TOKENS = {"READER_TOKEN": "reader-0123456789abcdef", "EDITOR_TOKEN": "editor-0123456789abcdef"}
WITH_TOKENS = {"readers": {"app": "READER_TOKEN"}, "reviewers": {"night desk": "EDITOR_TOKEN"}}


class Newsroom(Sandbox):
    def __init__(self, root):
        super().__init__(root)
        self.claims |= {ODD_ID: f"{FORMULA} Otters eat urchins {MARKUP}"}
        self.serve = self.settings["serve"] = {}
        self.settings["collections"]["posts"] = {"path": "posts.jsonl", "source_type": "news"}
        self.main["collections"] = ["notes", "posts"]
        self.settings["datasets"] |= {
            "texts": {"job": "ground", "input": "texts.jsonl"},
            "pieces": {"job": "worksheet", "input": "pieces", "rubric": "lettings"},
        }

    def save(self):
        post = {"id": MARKUP, "title": MARKUP, "url": "javascript:alert(1)"}
        self.write_rows("posts.jsonl", [post | {"text": f"{self.claims[ODD_ID]} So we saw."}])
        texts = [
            {"id": "mostly", "text": " ".join([FACTS[0], WITHHELD, *FACTS[1:]]), "source": SOURCE},
            {"id": "hidden-text", "text": WITHHELD, "source": SOURCE},
            {"id": "gulls", "text": DOUBTFUL, "source": f"41,270 gulls came. {MARKUP}"},
            {"id": MARKUP, "text": f"{FORMULA} {MARKUP}", "source": f"{FORMULA} {MARKUP}"},
        ]
        self.write_rows("texts.jsonl", texts)
        self.write("rubric/lettings.toml", CHECKLIST)
        self.write("pieces/let/usual.txt", USUAL.replace("About rent", f"{FORMULA} {MARKUP}", 2))
        self.write("pieces/flyer.md", f"# {FORMULA}\n\n{RENT}[^1]\n\n[^1] Bills cost extra.")
        self.write("pieces/empty.txt", " ")
        return super().save()

    def client(self, host="127.0.0.1", work=None):
        """Its runs are made in a thread of this process."""
        work = work or partial(run_once, self.root)
        app = create_app(Project.load(self.root), host, work, "editor")
        return TestClient(app, base_url="http://127.0.0.1:8000")


def settled(client, dataset):
    """Once its queued runs are over."""
    runs = client.app.state.veracity.runs
    eventually(lambda: runs.state(dataset) in ("queued", "running"), False, pause=0.05)
    return runs.state(dataset)


def bearer(variable):
    return {"Authorization": f"Bearer {TOKENS[variable]}"}
