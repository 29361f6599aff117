"""The gate's checks. Each is a function that takes a `Change` and yields `Finding`s.

To add a finding:

1. Add its kind to `FindingKind` in `bot/gate/findings.py`, unless one fits already.
2. Write a function in this folder that yields it. `protected_files` in `records.py` is a short example.
3. List the function in `CHECKS` in `bot/gate/run.py`.

The comment, the commit status and the JSON then show it. A finding with `blocking=True` fails the gate.
"""
