"""Tests of Combat Encounters."""
