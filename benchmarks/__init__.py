"""Stock Heat against the drop-in. Run python -m benchmarks --help."""
