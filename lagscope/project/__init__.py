"""Project files: an analysis saved, opened again, and carried over to newer data."""
