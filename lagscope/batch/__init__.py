"""One recipe applied to every series of a file."""
