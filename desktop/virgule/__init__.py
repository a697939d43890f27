"""Virgule: speech to finished text on your own computer."""
