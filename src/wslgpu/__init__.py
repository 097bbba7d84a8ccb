"""Takes a WSL2 or Linux host from bare to a deep-learning env proven to compute on the GPU."""
