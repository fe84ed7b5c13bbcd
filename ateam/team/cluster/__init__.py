"""The Ray runtime. Nothing outside this package imports ray."""
