"""Files to pass on: a one-page HTML report, and a zip file of ratings with a README."""
