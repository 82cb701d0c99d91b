"""What a table of conditional probabilities means, and what each decoder does with it."""
