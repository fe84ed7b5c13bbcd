# Learning from distributed data. Each training fold is dealt out to three sites, each site
# reduces its own part, and one classifier is trained on the rows that they send.
title: Sites
data:
  - {name: bank, optional: true, tested_folds: 2}  # "customer"; we know of no copy on OpenML
  - {name: adult, source: openml:1590, tested_folds: 2}
  - {name: waveform, source: openml:60, tested_folds: 2}
  - {name: shuttle, source: openml:40685, tested_folds: 2}
classifiers: [tree]
sites: 3

methods:
  - {use: full, name: all data}
  - name: SC
    clustering: sc
    <<: &published  # the published method, on rows alone
      search: rows
      loss: errors
      constructors: [{use: random-start, polish: false}]
      agents: [tabu-rows, local-rows, tabu-columns, local-both, annealing]
      population: 3
      stop: [{use: jobs, count: 9}]
  - {name: SS, clustering: ss, <<: *published}
  - {name: kCA, clustering: kca, <<: *published}
  - {use: cnn, name: CNN}
  - {use: enn, name: ENN}
  - {use: full, name: meta-learning, sites: {combine: stacking}}
  - {use: ateam, effort: fast}
  - {use: full, name: all data for 1-NN, classifier: 1nn}
  - {use: ateam, name: ateam for 1-NN, effort: fast, classifier: 1nn}
