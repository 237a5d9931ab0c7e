"""Benchmarks through the interfaces that users call. docs/performance.md has their figures."""
