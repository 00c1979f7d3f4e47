"""The definitions that Dagster loads, and its two sensors."""

import dagster as dg
import pytest

from veracity_assets.orchestration import rebuilding
from veracity_assets.orchestration.definitions import build_definitions
from veracity_assets.project.project import Project

CONTRACT = "corpus sections retrieval_results judgments clusters leaf_scores verdicts snapshots"


def definitions(sandbox):
    return build_definitions(Project.load(sandbox.root))


@pytest.fixture
def tick(built):
    """Evaluates a sensor as the daemon would, keeping its cursor."""
    loaded, cursors = definitions(built), {}

    def evaluate(name):
        context = dg.build_sensor_context(instance, cursors.get(name), definitions=loaded)
        result = loaded.resolve_sensor_def(name).evaluate_tick(context)
        cursors[name] = result.cursor
        return result

    with dg.DagsterInstance.ephemeral() as instance:
        yield evaluate


def test_each_table_was_materialized_with_its_count_preview_and_passing_checks(built):
    graph = definitions(built).resolve_asset_graph()
    with dg.DagsterInstance.from_config(str(built.root / "warehouse" / "dagster")) as instance:
        for name in CONTRACT.split():
            key = dg.AssetKey(name)
            assert graph.get(key).is_partitioned and graph.get(key).description
            shown = instance.get_latest_materialization_event(key).asset_materialization.metadata
            assert [(shown["dagster/row_count"].value,)] == built.sql(
                f"SELECT count(*) FROM {name}"
            )
            assert shown["preview"].records
            for check in ("schema", "keys", "ranges", "up_to_date"):
                record = instance.get_latest_asset_check_evaluation_record(
                    dg.AssetCheckKey(key, check)
                )
                assert record.status.value == "SUCCEEDED"


def test_calibration_was_materialized_with_its_figures_and_plots(built):
    with dg.DagsterInstance.from_config(str(built.root / "warehouse" / "dagster")) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey("calibration"))
    shown = event.asset_materialization.metadata
    assert shown["accuracy"].value == 0.75
    assert shown["plots"].value.count("data:image/svg+xml") == 2


def test_sharded_definitions_load(project):
    project.main["shards"] = 3
    project.settings["datasets"]["whole"] = project.main | {"shards": 1}
    loaded = definitions(project.save())
    dg.Definitions.validate_loadable(loaded)
    verdicts = loaded.resolve_asset_graph().get(dg.AssetKey("verdicts"))
    assert verdicts.partitions_def.get_partition_keys() == [
        *("main.1-of-3", "main.2-of-3", "main.3-of-3", "whole")
    ]


def test_materializing_over_stale_upstream_is_refused(built):
    built.claims["new"] = "Spring tides follow the moon."
    job = definitions(built.save()).resolve_implicit_job_def_def_for_assets(
        [dg.AssetKey("verdicts")]
    )
    with pytest.raises(Exception, match=r"claims \[main\] is not up to date"):
        job.execute_in_process(partition_key="main", asset_selection=[dg.AssetKey("verdicts")])


def test_edits_mark_what_the_plan_lists_and_undoing_them_clears_the_marks(built, tick):
    job = definitions(built).resolve_job_def("publish_plan")

    def marked(instance):
        assert tick("mark_stale").run_requests and not tick("mark_stale").run_requests
        checks = job.execute_in_process(instance=instance).get_asset_check_evaluations()
        return {(c.asset_key.path[0], c.partition) for c in checks if not c.passed}

    with dg.DagsterInstance.from_config(str(built.root / "warehouse" / "dagster")) as instance:
        for rank in (0.5, 0.6):
            built.edit_shipped("rubric/sources.toml", "reviewed = 1.0", f"reviewed = {rank}")
            planned = {(row["asset"], row["partition"]) for row in built.json("plan")["stale"]}
            assert marked(instance) == planned and ("judgments", "main") in planned
        built.edit_shipped("rubric/sources.toml")
        assert not marked(instance)


def test_rebuilding_is_off_by_default_and_backs_off_after_failures(built, tick, monkeypatch):
    sensor = definitions(built).resolve_sensor_def("rebuild_stale")
    assert sensor.default_status == dg.DefaultSensorStatus.STOPPED
    assert not tick("rebuild_stale").run_requests

    built.main["dials"]["scale"] = 3.0
    built.save()
    asked_at = []
    for now in (0, 30, 61, 150, 182):
        monkeypatch.setattr(rebuilding, "now", lambda now=now: 1e9 + now)
        for request in tick("rebuild_stale").run_requests:
            assert dg.AssetKey("verdicts") in request.asset_selection
            asked_at.append(now)
    assert asked_at == [0, 61, 182]


def test_rebuilding_stops_at_the_cap_on_calls(built, tick):
    built.settings["sensor"] = {"max_calls": 2}
    built.save().edit_shipped("prompts/direction_v2.md", '"{{leaf}}"', '"So: {{leaf}}"')
    result = tick("rebuild_stale")
    assert not result.run_requests
    assert "max_calls is 2" in result.skip_message


@pytest.mark.dagster
def test_a_run_keeps_its_order_across_assets_that_it_leaves_out(built):
    built.edit_shipped("prompts/direction_v2.md", "Silence is not denial.", "Be careful.")
    run = built.json("run")
    assert {"first_direction", "judgments"} <= set(run["built"])
    assert "second_results" not in run["built"] and run["model_calls"] == 0
    assert built.json("plan")["stale"] == []
