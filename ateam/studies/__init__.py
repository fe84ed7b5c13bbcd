"""Experiments: data sets x methods x classifiers x folds x seeds, from one file.

The file
    settings      what it holds: data sets, `methods` and their `shorthand`, with `checks`
    plan          its cells, on `data` in folds, each with one of the `keys` that allow reuse
The run
    running       `ateam.run_experiment`, which keeps a `journal` of the finished cells
    cells         one `recipe` trained without one fold, and scored on it
The outcome
    study         Study, the folder as Python reads it
    record        result.json, which `recording` fills in with the `statistics`
    summary       its tables as text, and in `markup` as Markdown and LaTeX
"""
