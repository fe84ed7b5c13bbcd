# The team's parameters, one at a time, at an equal number of jobs.
# Variants that are the same team, such as pick=random and replace=worst, are run only once.
title: The team's parameters
data:
  - {name: cancer, source: openml:15}
  - {name: heart, source: openml:49}
  - {name: credit, source: openml:29}
  - {name: sonar, source: openml:40}
  - {name: ionosphere, source: openml:59}
  - {name: vehicle, source: openml:54}
max_rows: 16
scaling: min-max
population: 6
stop: [{use: jobs, count: 40}]

methods:
  - {name: size, sweep: {population: [1, 6, 16]}}
  - name: mix
    sweep:
      agents:
        original: [tabu-rows, local-rows, tabu-columns, local-both, annealing]
        annealing: [annealing]
        tabu: [tabu-rows, tabu-columns]
        local: [local-rows, local-both]
  - {name: picking, sweep: {pick: [random, tournament, best]}}
  - {name: replacing, sweep: {replace: [worst, similar]}}
