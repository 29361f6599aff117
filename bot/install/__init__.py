"""What `init` writes, what `doctor` checks, and modules."""
