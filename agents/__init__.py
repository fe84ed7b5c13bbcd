"""Agents improve selections; constructors build the first ones."""
