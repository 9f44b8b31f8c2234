"""Timings, kept apart from the tests; run each as a module from the top of the clone."""
