"""A pyinfra operation for each kind of step."""
