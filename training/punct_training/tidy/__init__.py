"""Trains and scores the two networks that tidy rough text."""
