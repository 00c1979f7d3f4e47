telemetry:
  enabled: false
nux:
  enabled: false
# One run at a time writes to the warehouse, so the others wait in the queue.
concurrency:
  runs:
    max_concurrent_runs: 1
# A run that never starts, or never stops when it is terminated, is failed and frees the queue.
run_monitoring:
  enabled: true
