"""From a file or a DataFrame to encoded arrays, and kept rows back to a file.

In
    sources         a path or a name; `frames` takes tables given in Python, and new rows
    raw             RawTable, cells as they came: from `formats/`, `in_memory` or `arrow`
    limits          the largest input that is accepted
Understood
    understanding   from a RawTable to a `table`, with an account of what was done
    labels          the target's classes
    values          the other columns: their `kinds`, and which are mere `identifiers`
    texts           categories; `numerals` and `dates` read the texts that are quantities
    threads         does that for a long table's columns side by side
Encoded
    encoding        scaling, fitted on the training rows' `summary`
    interpolating   applies it to many columns at once, in `blocks` of them
    encoded         EncodedTable, which searches and classifiers see
    strata          its rows by class, for folds and samples
Out
    writing         CSV that is safe in a spreadsheet
"""
