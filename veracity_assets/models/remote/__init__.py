"""Calling a service over HTTP: paced, retried, several at once, and with its keys kept secret."""
