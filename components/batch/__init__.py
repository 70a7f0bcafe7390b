"""The parts of the Every series page."""
