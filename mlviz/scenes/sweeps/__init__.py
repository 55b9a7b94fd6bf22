"""The one picture of a sweep: a validation curve, bars or a heat map, beside the model."""
