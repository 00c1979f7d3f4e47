"""Reading what the jobs wrote: explanations, evaluation, comparisons. Nothing here writes."""
