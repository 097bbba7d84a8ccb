"""Throwaway hosts: a real Debian, an sshd on loopback, and an ordinary user with sudo."""
