"""One run over some hosts: each host's pipeline, and what the hosts share."""
