"""The pieces that pages are built from: the frame, controls, charts and downloads."""
