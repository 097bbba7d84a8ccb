"""The way into a distro through wsl.exe. Every run of pyinfra imports this, so it stays light."""
