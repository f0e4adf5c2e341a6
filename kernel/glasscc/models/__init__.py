"""Models of what C cannot show."""
