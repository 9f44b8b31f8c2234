"""Tests of Roundkeeper."""
