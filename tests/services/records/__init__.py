"""Tests of records, the ladder and luck."""
