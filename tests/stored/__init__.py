"""Databases as earlier versions left them. Add one for each new format, and never change one."""
