"""Tests of the dice package."""
