"""Locks, their pins, and the selection of parts from several candidates."""
