"""Playing the ability language, once for every system."""
