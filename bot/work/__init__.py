"""Tasks, briefs, workers, the job queue and the loop."""
