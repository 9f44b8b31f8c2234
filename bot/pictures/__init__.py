"""Pictures for cards, drawn with Pillow."""
