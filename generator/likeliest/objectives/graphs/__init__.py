"""The PyTorch definitions as ONNX graphs, which Python and the browser both run."""
