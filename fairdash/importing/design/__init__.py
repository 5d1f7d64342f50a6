"""Proposes a study's design, and names the factors that a file's columns stand for."""
