"""The steps as Dagster assets, checks and sensors."""
