"""A goal's own actions, types and entries, their threads and reactions, and the inbox."""
