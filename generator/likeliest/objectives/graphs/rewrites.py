"""Cheaper ways to say the same thing to onnxruntime, found by profiling it natively and in wasm.

They apply only while a graph is exported. A test holds the result to eager autograd, step by step.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from onnxscript import opset20 as op
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

aten = torch.ops.aten


class _RmsNorm(torch.autograd.Function):
    """Four passes backward, where autograd takes eight and a general power."""

    @staticmethod
    def forward(x: Tensor, eps: float) -> tuple[Tensor, Tensor]:
        scale = ((x * x).mean(-1, keepdim=True) + eps).rsqrt()
        return x * scale, scale

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.save_for_backward(*output)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, _: Tensor) -> tuple[Tensor, None]:
        normed, scale = ctx.saved_tensors
        return (gradient - normed * (gradient * normed).mean(-1, keepdim=True)) * scale, None


class _CrossEntropy(torch.autograd.Function):
    """The gradient is the softmax less 1 at the label, which needs no tensor of zeros to scatter into."""

    @staticmethod
    def forward(logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        log_p = logits.log_softmax(1)
        return -log_p.gather(1, labels[:, None])[:, 0], log_p

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.save_for_backward(output[1], inputs[1])

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, _: Tensor) -> tuple[Tensor, None]:
        log_p, labels = ctx.saved_tensors
        return (log_p.exp() * gradient[:, None]).scatter_add(1, labels[:, None], -gradient[:, None]), None


class ShortDerivatives(TorchFunctionMode):
    """Inside this context, the model's norm and loss use the derivatives above."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if func is functional.rms_norm:
            return _RmsNorm.apply(args[0], kwargs["eps"])[0]  # type: ignore[no-untyped-call]
        if func is functional.cross_entropy:
            return _CrossEntropy.apply(*args)[0]  # type: ignore[no-untyped-call]
        return func(*args, **kwargs or {})


def _relu_backward(gradient: Tensor, output: Tensor, threshold: float) -> Tensor:
    """ONNX's Where branches on every element, and took a quarter of the whole step."""
    return gradient * (output > threshold).float()


def _softmax_backward(gradient: Tensor, output: Tensor, axis: int, _: torch.dtype) -> Tensor:
    return (gradient - (gradient * output).sum(axis, keepdim=True)) * output


def _embedding_backward(gradient: Tensor, ids: Tensor, rows: int, *_: Any) -> Tensor:
    return gradient.new_zeros(rows, gradient.shape[-1]).index_put([ids], gradient, accumulate=True)


def _relu(x: Any) -> Any:
    """onnxruntime runs Relu in place, which in wasm defeats SIMD and is 30 times slower than Max."""
    return op.Max(x, op.Constant(value_float=0.0))  # type: ignore[type-var]


DECOMPOSITIONS: dict[Any, Any] = {
    aten.threshold_backward.default: _relu_backward,
    aten._softmax_backward_data.default: _softmax_backward,
    aten.embedding_dense_backward.default: _embedding_backward,
}
TRANSLATIONS: dict[Any, Any] = {aten.relu.default: _relu}
