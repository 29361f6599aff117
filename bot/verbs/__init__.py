"""Holds one verb a file. A verb returns a reply and effects, and never prints or writes."""
