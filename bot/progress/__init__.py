"""Comparisons, history, attempts, trends and charts: where an idyll stands, and how it got there."""
