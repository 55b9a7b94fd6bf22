"""Datasets: generated, built in, read from a file or placed by hand."""
