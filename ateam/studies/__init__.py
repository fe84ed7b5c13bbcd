"""Experiments: data sets x methods x classifiers x folds x seeds, from one file."""
