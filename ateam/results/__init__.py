"""A reduction as users get it: `reduce`, its Result, and the folder that holds one.

A reduction
    running       `ateam.reduce`; `expecting` guesses its time, and `fingerprint` guards a resume
    result        Result, with its `summary` and its `frontier`
    record        result.json, which `recording` fills in
    portrait      what the report shows of the table itself
A result of any kind
    predictor     classifying new rows; `frames` gives the kept ones as a DataFrame
    folder        writing a folder safely; `files` reads one, and `loading` is `ateam.load`
    resuming      a run in a folder: its checkpoint, and its best so far if it is cut short
    models        a Model on disk, with its `labels`
    reporting     the way to ateam.report
"""
