"""Timings of xatro through its public interfaces, beside its peers: `python -m benchmarks`."""
