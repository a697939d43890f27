"""Measures Virgule beside its peers. From a checkout, run `python -m benchmarks.NAME`."""
