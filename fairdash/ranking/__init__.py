"""Fairness metrics for rankings. Every list runs from the top of the ranking down."""

from fairdash.ranking.metrics import arp, exposure_ratio, kendall_distance, ndkl, ndkl_scaled

__all__ = ["arp", "exposure_ratio", "kendall_distance", "ndkl", "ndkl_scaled"]
