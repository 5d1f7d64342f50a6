"""Alkhathlan et al. 2024, in which people rated scholarship rankings."""
