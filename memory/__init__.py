"""The team's shared memory: selections, the population that holds them, and the frontier."""
