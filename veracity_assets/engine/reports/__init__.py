"""Reading what the jobs wrote: explanations, evaluation, comparisons. Only exports write."""
