"""What saved characters hold: items and daily uses."""
