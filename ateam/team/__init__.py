"""The solution manager, its jobs, and the runtimes that carry them out."""
