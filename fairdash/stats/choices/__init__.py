"""Tests for choices, and for any study that varies too many factors to cross them all."""
