"""Works out the scale of some answers, and places each answer on it."""
