"""A model as one ONNX graph that reads any set of nodes of a tree in one pass.

The network is transformers' own, exported by PyTorch. A mask says which cached and new tokens each new one
may see, so branches share their prefix's keys and values, and the cache is never copied for a beam.
"""

import logging
import os
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx_ir as ir
import onnxruntime
import torch
import transformers
from numpy.typing import NDArray
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch.export import Dim

from likeliest.errors import InputError
from likeliest.realmodel.model import Model

INPUTS, OUTPUTS = ["ids", "positions", "mask", "past", "wanted"], ["logits", "added"]
WEIGHTS = "weights"  # the name of the graph's one external file
HIDDEN = -1e30
SMALL = 1024  # a tensor of fewer numbers stays in the graph
LARGEST_ERROR = 1e-4  # in total variation


@dataclass(frozen=True)
class Exported:
    graph: bytes
    weights: NDArray[np.float32]
    cached: int  # how many numbers each token leaves in the cache


class _Cache(transformers.DynamicCache):
    """Puts the given keys and values before the new ones, and keeps the new ones apart."""

    def __init__(self, past: tuple[torch.Tensor, ...]) -> None:
        super().__init__()
        self.past = past
        self.added: list[torch.Tensor] = []

    def update(self, keys: Any, values: Any, layer_idx: int, *_: Any, **__: Any) -> Any:  # type: ignore[override]
        self.added += [keys, values]
        earlier = self.past[2 * layer_idx : 2 * layer_idx + 2]
        return tuple(torch.cat(pair, dim=-2) for pair in zip(earlier, (keys, values), strict=True))


class _TreePass(torch.nn.Module):
    def __init__(self, network: Any, shape: tuple[int, int, int]) -> None:
        super().__init__()
        self.network, self.shape = network, shape  # of one token's cache: (2 x layers, heads, head width)

    def forward(
        self,
        ids: torch.Tensor,  # (new,)
        positions: torch.Tensor,  # (new,)
        mask: torch.Tensor,  # (new, past + new): 0 where a token may look
        past: torch.Tensor,  # (past, cached)
        wanted: torch.Tensor,  # which of the new tokens to predict after
    ) -> tuple[torch.Tensor, torch.Tensor]:
        cache = _Cache(past.unflatten(1, self.shape).permute(1, 2, 0, 3).split(1))  # type: ignore[no-untyped-call]
        output = self.network(
            input_ids=ids[None],
            position_ids=positions[None],
            attention_mask=mask[None, None],
            cache=cache,
            use_cache=True,
            logits_to_keep=wanted,
        )
        return output.logits[0], torch.cat(cache.added).permute(2, 0, 1, 3).flatten(1)


def export(model: Model) -> Exported:
    """Refuses a model whose graph cannot be made, or does not give the model's own probabilities."""
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            exported = _export(model.network)
        error = _error(exported, model)
    except Exception as failure:  # the tracer, the exporter and the runtime each have their own kinds
        reason = str(failure).strip().partition("\n")[0][:200]
        raise InputError(_unsupported(model, f"it could not be exported ({reason})")) from None
    if not error <= LARGEST_ERROR:
        raise InputError(_unsupported(model, f"its exported graph gives other probabilities, by {error:.2g}"))
    return exported


def _unsupported(model: Model, reason: str) -> str:
    return (
        f"{model.location.name} cannot run in the page: {reason}. Models like Llama, Qwen2 and GPT-2 can, "
        "and `likeliest tree` can still run this one."
    )


def _export(network: Any) -> Exported:
    for chatty in ("torch", "onnx_ir", "onnxscript"):
        logging.getLogger(chatty).setLevel(logging.CRITICAL)
    layers = network(input_ids=torch.tensor([[0]]), use_cache=True).cache.layers
    _, heads, _, width = layers[0].keys.shape
    shape = (2 * len(layers), heads, width)
    cached = int(np.prod(shape))
    examples = (torch.arange(3), torch.arange(3), torch.zeros(3, 8), torch.zeros(5, cached), torch.arange(2))
    varying = ({0: Dim.DYNAMIC},) * 2 + ({0: Dim.DYNAMIC, 1: Dim.DYNAMIC},) + ({0: Dim.DYNAMIC},) * 2

    # These two make attention one fused operator, which reads shared heads without copying them.
    os.environ["TRANSFORMERS_SDPA_FORCE_GQA"] = "1"
    network.set_attn_implementation("sdpa")
    try:
        program = torch.export.export(_TreePass(network, shape).eval(), examples, dynamic_shapes=varying)
    finally:
        network.set_attn_implementation("eager")
        del os.environ["TRANSFORMERS_SDPA_FORCE_GQA"]
    onnx = torch.onnx.export(
        program, input_names=INPUTS, output_names=OUTPUTS, opset_version=23, verbose=False
    )
    assert onnx is not None
    ClearMetadataAndDocStringPass()(onnx.model)  # the stack traces hold this machine's paths
    weights = _take_weights(onnx.model)
    return Exported(ir.to_proto(onnx.model).SerializeToString(), weights, cached)


def _take_weights(model: ir.Model) -> NDArray[np.float32]:
    """Moves the large tensors out of the graph, end to end."""
    taken, offset = [], 0
    for value in model.graph.initializers.values():
        tensor = value.const_value
        if tensor is not None and tensor.dtype == ir.DataType.FLOAT and tensor.size >= SMALL:
            taken.append(tensor.numpy().ravel())
            value.const_value = ir.ExternalTensor(
                WEIGHTS,
                offset,
                tensor.nbytes,
                tensor.dtype,
                shape=ir.Shape(tensor.shape.numpy()),
                name=str(value.name),
            )
            offset += tensor.nbytes
    return np.concatenate([np.zeros(0, np.float32), *taken])


def _error(exported: Exported, model: Model) -> float:
    """On a small tree, read in two passes, against the network reading each path by itself."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.add_external_initializers_from_files_in_memory(
        [WEIGHTS], [exported.weights.view(np.uint8)], [exported.weights.nbytes]
    )
    session = onnxruntime.InferenceSession(exported.graph, options)
    paths: list[tuple[int, ...]] = []
    past, errors = np.zeros((1, exported.cached), np.float32), []  # the first row is never seen
    for new in ([(1,), (1, 2), (1, 3)], [(1, 3, 4), (1, 2, 5), (1, 2, 5, 1)]):
        paths += new
        mask = [[HIDDEN, *(0 if path[: len(other)] == other else HIDDEN for other in paths)] for path in new]
        given = (
            [path[-1] for path in new],
            [len(path) - 1 for path in new],
            np.array(mask, np.float32),
            past,
            range(len(new)),
        )
        logits, added = session.run(
            None, {name: np.array(each) for name, each in zip(INPUTS, given, strict=True)}
        )
        past = np.vstack([past, added])
        for path, row in zip(new, torch.from_numpy(logits), strict=True):
            with torch.inference_mode():
                own = model.network(input_ids=torch.tensor([path])).logits[0, -1]
            errors.append(float((own.double().softmax(-1) - row.double().softmax(-1)).abs().sum()) / 2)
    return float(np.max(errors))
