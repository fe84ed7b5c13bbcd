# Accuracy against the number of rows kept, beside cheap ways to keep as many.
title: The frontier
data:
  - {name: cancer, source: openml:15}
  - {name: heart, source: openml:49}
  - {name: credit, source: openml:29}
  - {name: sonar, source: openml:40}
  - {name: ionosphere, source: openml:59}
  - {name: vehicle, source: openml:54}

methods:
  - full
  - {use: ateam, sweep: {max_rows: &sizes [4, 8, 16, 32, 64]}}
  - {use: k-medoids, sweep: {size: *sizes}}
  - {use: random, sweep: {size: *sizes}}
