"""What the kernels page computes: landmarks, the lift, Gram matrices, strings and histograms."""
