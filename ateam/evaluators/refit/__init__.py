"""Scores a selection by training the classifier on it."""
