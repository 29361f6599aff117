"""Read a user's CSV, JSON and Markdown files as tables of dated records."""
