"""Snapshots: immutable folders of JSON from which every verdict can be recomputed."""
