"""The changes that steps make on a host. Each can be cut short and run again."""
