"""From a spec and a snapshot to findings and steps. Nothing here touches a host."""
