"""The Compare page, and its parts that other pages show."""
