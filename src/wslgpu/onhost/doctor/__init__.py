"""What `wslgpu doctor` looks at beyond the probe, and the repairs that it makes."""
