"""The nearest-neighbour evaluator and its kernels."""
