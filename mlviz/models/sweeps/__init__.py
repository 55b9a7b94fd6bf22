"""Cross-validation of any model, at each value of one or two hyperparameters."""
