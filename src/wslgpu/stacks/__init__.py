"""Locks, the presets that ship them, and which lock fits which host."""
