"""From a file or a DataFrame to encoded arrays, and kept rows back to a file."""
