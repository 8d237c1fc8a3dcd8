"""Fitting a test to recorded answers."""
