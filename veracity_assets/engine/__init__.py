"""The steps, the plan that says which are stale, and the Dagster assets that build them.

Only `graph.orchestration` imports Dagster, so planning and querying start quickly.
"""
