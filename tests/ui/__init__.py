"""Tests of cards and their delivery."""
