"""What a run found and did, and its renderings."""
