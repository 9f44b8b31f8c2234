"""The rule systems. Each is one folder, and one line in `registry`."""
