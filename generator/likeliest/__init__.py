"""Learn how language models decode, and what their training objectives teach them."""
