"""What pages share in fitting linear models: terms, exact solutions, starts and rates."""
