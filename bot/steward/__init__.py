"""Every use of the model that plans or proposes. None of them sets a verdict."""
