"""Tests of Realm of Runes."""
