"""The `.fairdash` file that holds a study: a zip file in the Data Package standard."""
