"""What GPT, prefix LM, BERT and T5 each learn from the same data.

`model`, `batches` and `step` define training in PyTorch, and `export` turns them into ONNX graphs.
Everything else runs those graphs, and needs no PyTorch.
"""
