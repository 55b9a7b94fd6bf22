"""Measuring what is wrong with a polynomial model, and what would mend it."""
