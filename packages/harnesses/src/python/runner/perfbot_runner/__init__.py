"""Runs benchmarks for pytest-benchmark and pytest-codspeed in slices."""
