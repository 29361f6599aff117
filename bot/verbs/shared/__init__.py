"""Holds what several verbs use, and what finds and runs a verb."""
