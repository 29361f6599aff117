"""Tasks, briefs, workers, the job queue and the loop.

A gap becomes a task (`tasks`), which has an issue (`task_issues`) and a brief (`brief`). A job gives the brief to a
worker (`job`, `run`). On GitHub a job waits in the ledger (`queue`), its result becomes a candidate (`collect`), and a
comment says what came of it (`report`). `step` holds the jobs' steps of a round.
"""
