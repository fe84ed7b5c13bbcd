"""The commands. Each has a module of its name here, with `add_arguments` and `execute`.

`execute(options)` imports what it needs itself, and may return an exit status.
"""

COMMANDS = {
    "reduce": "shrink one table and say what that costs",
    "predict": "classify new rows with a saved result",
    "inspect": "show how a file is read",
    "outliers": "rank the rows that look mislabelled or anomalous",
    "run": "run an experiment: data sets x methods x folds",
    "sites": "reduce each site's table where it lies, then combine them",
    "schema": "print the JSON Schema of a YAML file, for editors",
    "report": "write a result's report.html again",
    "list": "show the agents, classifiers and other parts, with their settings",
}
