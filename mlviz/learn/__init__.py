"""The algorithms, in NumPy alone: one module a lecture topic.

Notation is that of Andrew Ng's course: m examples in the rows of X, n features, x₀ = 1,
α the learning rate and λ the penalty. Bias weights are never penalised.
"""
