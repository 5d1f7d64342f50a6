"""The playground's “Your models”: a team's predictions, and two examples."""
