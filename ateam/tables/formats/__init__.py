"""One reader for each file format. Each imports its library only when its format is met."""
