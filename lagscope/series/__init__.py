"""Series, their calendars and transforms, and the files they come from."""
