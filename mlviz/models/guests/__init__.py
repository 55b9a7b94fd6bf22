"""Other people's models as Fits: scikit-learn-style estimators, and training loops."""
