"""Tests of the services, beneath Discord."""
