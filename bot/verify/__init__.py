"""Check a criterion against its evidence, and give a result."""
