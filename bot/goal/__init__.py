"""Reads IDEAL.md into an idyll. Start at `parse.py`."""
