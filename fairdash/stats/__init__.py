"""Statistics on ratings. Nothing here knows about fairness."""
