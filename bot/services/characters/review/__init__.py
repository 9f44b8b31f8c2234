"""What staff do with sheets: approving them, comparing them and editing them."""
