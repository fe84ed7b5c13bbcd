# A first experiment, on data that comes with scikit-learn:
#   ateam run configs/quickstart.yaml --out results/quickstart
title: Quickstart
data: [sklearn:iris, sklearn:wine, sklearn:breast_cancer]
folds: 5
effort: fast  # a setting of the search, for every method that searches

methods:
  - full  # no reduction
  - use: ateam
    sweep: {max_rows: [6, 12, 24]}
  - {use: random, name: random 12, size: 12}
  - cnn
  - {columns: relieff, rows: drop3}
