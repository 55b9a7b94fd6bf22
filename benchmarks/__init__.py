"""`make bench`. Each module with a `main()` prints Markdown tables of ratios taken in one run."""
