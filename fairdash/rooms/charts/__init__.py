"""What the projector draws."""
