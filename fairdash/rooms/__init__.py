"""Workshop rooms: what an audience is asked, where the answers go, and what they add up to."""
