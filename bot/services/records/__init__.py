"""What is remembered of fights once they are over: records, the ladder and luck."""
