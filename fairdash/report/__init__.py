"""Results to take away: one HTML file, and data with its README."""
