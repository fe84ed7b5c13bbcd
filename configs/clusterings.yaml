# Does the choice of clustering matter? The published method under each of the four.
# SC lets the data decide how many rows are kept, so the strata are tried at two sizes.
title: The clusterings
data:
  - {name: cancer, source: openml:15}
  - {name: heart, source: openml:49}
  - {name: credit, source: openml:29}
  - {name: sonar, source: openml:40}
  - {name: bank, optional: true, tested_folds: 1}  # "customer"; we know of no copy on OpenML
  - {name: adult, source: openml:1590, tested_folds: 1}
classifiers: [tree]

loss: errors                                        # the plain error count
scaling: min-max
constructors: [{use: random-start, polish: false}]  # a random row from each cluster
agents: [tabu-rows, local-rows, tabu-columns, local-both, annealing]
population: 6
stop: [{use: jobs, count: 26}]

methods:
  - full
  - {name: SC, clustering: sc}
  - {name: SS, clustering: ss, sweep: &sizes {clustering.size: [0.1, 0.5]}}
  - {name: MSS, clustering: mss, sweep: *sizes}
  - {name: kCA, clustering: {use: kca, size: 0.1}}  # k-means is slow for 10,000 clusters
