"""A reduction as users get it: `reduce`, its Result, and the folder that holds one."""
