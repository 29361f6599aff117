"""The gate compares the base with the result of merging a candidate into it, by the base's criteria and locks.

`run.py` runs the checks in `checks/`, whose docstring says how to add one. `step.py` gates pull requests in a round,
and `closed_pulls.py` grades them once they are merged or closed.
"""
