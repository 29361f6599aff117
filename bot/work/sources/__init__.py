"""Contact that arrives by itself.

A source that is due gets a job in the workers' queue (`step`). The `work` job runs its command (`run`), and what it
hands back is checked (`checks`) and committed as a record. The ledger remembers how each last did (`state`).
"""
