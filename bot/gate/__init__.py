"""The gate: the base against the result of merging a candidate into it, by the base's own rules."""
