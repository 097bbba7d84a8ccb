"""Solves recipes and the users' own envs into locks, on the controller."""
