"""What a host says about itself, as pyinfra facts."""
