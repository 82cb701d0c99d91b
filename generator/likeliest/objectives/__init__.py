"""What GPT, prefix LM, BERT and T5 each learn from the same data.

Read `model`, `batches`, `step` and `recipe` first: they define training, in PyTorch. `graphs` exports and
runs them, so the rest needs no PyTorch. `measures` questions a trained model, and `study` keeps the results.
"""
