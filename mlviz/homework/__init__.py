"""Marking a student's cost, gradient or history of θ, and naming the slip behind a wrong one."""
