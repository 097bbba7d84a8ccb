"""Names the causes that a log shows."""
