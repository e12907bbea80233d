"""Finding one person in whole frames, and following them."""
