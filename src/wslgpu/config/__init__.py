"""The files that users write: the lab file and environment files."""
