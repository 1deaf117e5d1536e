"""`Session`, and the state that it is made of."""
