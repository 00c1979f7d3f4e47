"""What the jobs' reports share: statistics, comparisons and exports."""
