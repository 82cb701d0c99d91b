"""Real language models as tables: their top-k trees, and their exact likeliest continuations.

Only `model` imports PyTorch, so that a refusal is quick and the site builds without it.
"""
