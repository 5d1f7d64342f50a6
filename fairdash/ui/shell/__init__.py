"""What every page shares: the frame, links, controls and components."""
