"""What any mixed model is made of: its cells, its random terms and its contrasts."""
