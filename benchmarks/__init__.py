"""Measures Virgule beside its peers. Run the modules from a checkout: `python -m benchmarks.NAME`."""
