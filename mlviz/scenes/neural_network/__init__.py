"""A neural network that learns, with a picture of what each unit computes."""
