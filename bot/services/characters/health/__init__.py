"""What lasts between fights: wounds, death and rest."""
