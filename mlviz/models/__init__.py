"""One file a model, and one contract for all of them, in `contract`."""
