"""From what a host shows to its causes, and what to do about each."""
