"""`veracity run` as a Dagster run, in this process."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

import dagster as dg

from veracity_assets.engine.builder import Builder
from veracity_assets.orchestration.home import open_instance
from veracity_assets.orchestration.jobs import QUIET, RUN_OP, run_job
from veracity_assets.orchestration.naming import Naming
from veracity_assets.orchestration.resource import VeracityResource, holding_the_lock


def execute(builder: Builder, datasets: Sequence[str]) -> None:
    """Call this while writing to the warehouse. The run's config is kept, to launch it again."""
    project, limits = builder.context.project, asdict(builder.context.budget.limits)

    @dg.resource(config_schema=VeracityResource.to_config_schema().as_field())
    def veracity(context: dg.InitResourceContext) -> Iterator[Builder]:
        with holding_the_lock(context, project):
            yield builder

    config = {
        "ops": {RUN_OP: {"config": {"datasets": list(datasets)}}},
        "resources": {"veracity": {"config": limits}},
    }
    with open_instance(project) as instance:
        try:
            run_job(Naming(), is_prepared=True).execute_in_process(
                QUIET | config, instance, resources={"veracity": veracity}
            )
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
