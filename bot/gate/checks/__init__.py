"""Each check is a function from a `Change` to findings. `CHECKS` in run.py lists them."""
