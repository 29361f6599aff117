"""The round's context and cursor, and the reconciler that writes effects to Git, GitHub and the ledger."""
