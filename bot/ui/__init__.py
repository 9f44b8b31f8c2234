"""Cards, buttons, forms and suggestions, and their delivery to Discord."""
