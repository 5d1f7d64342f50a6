"""The two papers in our own words."""
