"""The project's benchmark. `python -m benchmarks --help` says how to run it."""
