"""Where results are kept: Parquet tables, the DuckDB catalog and the call cache."""
