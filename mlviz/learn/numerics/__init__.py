"""The fast and careful forms of the algorithms in `learn`. Tests hold the two equal."""
