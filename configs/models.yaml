# Czarnowski's learning models A to F: does it pay to reduce rows and columns together,
# with the classifier in the loop, or to choose either beforehand?
title: Learning models A to F
data:
  - {name: cancer, source: openml:15}
  - {name: heart, source: openml:49}
  - {name: credit, source: openml:29}
  - {name: sonar, source: openml:40}
classifiers: [1nn, tree, knn]

# The published method. A search keeps one row of each cluster, so rows move within clusters.
clustering: sc
loss: errors                                        # the plain error count
scaling: min-max
constructors: [{use: random-start, polish: false}]  # a random row from each cluster
agents: [tabu-rows, local-rows, tabu-columns, local-both, annealing]
population: 6
stop: [{use: jobs, count: 26}]

methods:
  - {name: A, search: none}
  - {name: B, columns: relieff}
  - {name: C, search: rows}
  - {name: D, columns: relieff, search: rows}
  - {name: E, search: columns}  # its rows are drawn once, one from each cluster
  - {name: F, search: both}
