"""Results to take away: one HTML file, data with its README, and code that repeats an analysis."""
