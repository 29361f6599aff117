"""Scratch copies that behave like a person's checkout, and share nothing writable with it."""
