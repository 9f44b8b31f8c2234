"""Sequence and bookkeeping for a fight in any rule system, with no I/O."""
