"""A sitting: cards, and the keys and letters that exercises share with them."""
