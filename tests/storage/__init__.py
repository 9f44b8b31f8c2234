"""Tests of the storage layer, on SQLite and, when one is offered, on PostgreSQL."""
