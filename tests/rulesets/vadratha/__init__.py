"""Tests of Vadratha."""
