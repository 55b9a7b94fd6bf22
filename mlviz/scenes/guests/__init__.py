"""Pages for other people's models. They are made of the same parts as the built-in ones."""
