"""What one browser tab holds: its address, its open study and its unsaved work."""
