"""The 2024 study's rankings in a workshop room: the questionnaire, and charts to compare with."""
