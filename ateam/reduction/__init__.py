"""From a table to a selection: the scaling, the size, the search, and what it costs."""
