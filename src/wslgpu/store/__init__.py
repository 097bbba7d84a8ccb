"""Downloads each file once, checks it, and keeps it for every host."""
