# The published comparison table, with ateam's own defaults beside it.
title: The comparison table
data:
  - {name: cancer, source: openml:15}
  - {name: heart, source: openml:49}
  - {name: credit, source: openml:29}
  - {name: sonar, source: openml:40}
  - {name: ionosphere, source: openml:59}
  - {name: vehicle, source: openml:54}

methods:
  - name: published A-Team  # model F of models.yaml, for the C4.5-like tree
    classifier: tree
    <<: &published
      clustering: sc
      loss: errors
      scaling: min-max
      constructors: [{use: random-start, polish: false}]
      agents: [tabu-rows, local-rows, tabu-columns, local-both, annealing]
      population: 6
      stop: [{use: jobs, count: 26}]
  - {name: published A-Team for 1-NN, <<: *published}
  - ateam
  - {use: full, name: 1-NN}
  - {use: full, name: 3-NN, classifier: &three {use: knn, n_neighbors: 3}}
  - {use: cnn, name: CNN}
  - {use: snn, name: SNN}
  - {use: ib2, name: IB2}
  - {use: ib3, name: IB3}
  - {use: drop3, name: DROP3, classifier: *three}
  - {use: rmhc, name: RMHC, size: 0.05}
  - {use: genetic, name: genetic}
  - {use: k-medoids, size: 0.05}
  - {name: 1-NN + Relief, columns: relieff}
  - {name: IB3 + Relief, columns: relieff, rows: ib3}
  - {use: full, name: tree, classifier: tree}
  - {name: tree + forward, columns: {use: forward, classifier: tree}, classifier: tree}
  - {name: tree + best-first, columns: {use: best-first, classifier: tree}, classifier: tree}
