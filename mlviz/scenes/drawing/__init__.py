"""What pages share in drawing: axes, curves, the data panel, contours and numbers in words."""
