"""Runs that Dagster's own daemon launches, and that end badly."""

import httpx
import pytest

from tests.doubles.browser import eventually, listening
from tests.doubles.server import HANG
from tests.engine.test_safety import plain_query
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.project.project import Project

LAUNCH = """mutation ($parameters: ExecutionParams!) {
    launchRun(executionParams: $parameters) { __typename ... on LaunchRunSuccess { run { id } } }
}"""
TERMINATE = "mutation ($id: String!) { terminateRun(runId: $id) { __typename } }"
STATUS = "query ($id: ID!) { runOrError(runId: $id) { ... on Run { status } } }"
LOCATION = (
    "{ repositoriesOrError { ... on RepositoryConnection { nodes { name location { name } } } } }"
)
VIEWS = "corpus", "retrieval_results", "judgments", "verdicts", "snapshots"


class Dagster:
    def __init__(self, address, root):
        self.assets = ExecutionContext.of(Project.load(root)).assets.assets
        self.client = httpx.Client(base_url=address, trust_env=False, timeout=120)

    def ask(self, query, **variables):
        answer = self.client.post("/graphql", json={"query": query, "variables": variables}).json()
        return next(iter(answer["data"].values()))

    def launch(self, partition):
        [repository] = self.ask(LOCATION)["nodes"]
        assets = [
            x for x in self.assets if (x.main.scope == "collection") == (partition == "notes")
        ]
        selector = {
            "repositoryLocationName": repository["location"]["name"],
            "repositoryName": repository["name"],
            "jobName": "__ASSET_JOB",
            "assetSelection": [{"path": [asset.name]} for asset in assets],
        }
        tags = [{"key": "dagster/partition", "value": partition}]
        parameters = {"selector": selector, "executionMetadata": {"tags": tags}}
        return self.ask(LAUNCH, parameters=parameters)["run"]["id"]

    def wait(self, run, status):
        eventually(lambda: self.ask(STATUS, id=run)["status"], status, seconds=300, pause=0.5)


@pytest.fixture
def dagster(chatting):
    chatting.build()
    with listening(chatting, "ui") as address:
        yield Dagster(address, chatting.root)


def test_sql_shows_the_last_finished_run_after_one_is_terminated_and_one_fails(
    chatting, server, dagster, monkeypatch
):
    def shown():
        return plain_query(chatting), [chatting.sql(f"FROM {x} ORDER BY ALL") for x in VIEWS]

    def judges_new_text(request):
        return "direction" in str(request.body["response_format"]) and "Revised" in str(
            request.body
        )

    before = shown()
    chatting.documents = {name: f"{text} Revised." for name, text in chatting.documents.items()}
    chatting.save()
    dagster.wait(dagster.launch("notes"), "SUCCESS")

    server.fault = lambda request: judges_new_text(request) and HANG
    run = dagster.launch("main")
    eventually(lambda: any(map(judges_new_text, server.requests)), True, seconds=300, pause=0.1)
    dagster.ask(TERMINATE, id=run)
    dagster.wait(run, "CANCELED")
    assert shown() == before

    server.fault = lambda request: None
    (snapshots := chatting.root / "warehouse/snapshots").rename(snapshots.with_name("aside"))
    snapshots.write_text("A file, where the last step must make a folder.")
    dagster.wait(dagster.launch("main"), "FAILURE")
    chatting.json("gc", "--grace-minutes", "0")
    (chatting.root / "warehouse/veracity.duckdb").unlink()
    assert chatting.verdicts() and shown() == before

    snapshots.unlink()
    dagster.wait(dagster.launch("main"), "SUCCESS")
    assert "Revised" in str(plain_query(chatting))
