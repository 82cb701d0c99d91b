"""Turns the PyTorch definitions into the ONNX graphs that both Python and the browser run."""

import hashlib
import inspect
import logging
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx_ir.passes.common import ClearMetadataAndDocStringPass, DeduplicateInitializersPass
from torch import Tensor
from torch.export import Dim
from torch.func import functional_call
from torch.fx.experimental.proxy_tensor import make_fx

from likeliest.objectives import batches, step
from likeliest.objectives.graphs import rewrites
from likeliest.objectives.model import Transformer, total_loss
from likeliest.objectives.recipe import CONTEXT, DRAWS, OBJECTIVES, POSITIONS, SHARD, SHARDS, WIDTH, Objective

Function = Callable[..., Mapping[str, Tensor]]
Shapes = Mapping[str, tuple[int | str, ...]]

# A size with a name may vary when the graph runs. These stand in for them, and equal no fixed size.
_EXAMPLE_SIZES = {"B": 5, "T": 13, "S": 11, "N": 97, "W": 7}
_EXAMPLE_VOCABULARY = 71
_DTYPES = (
    dict.fromkeys(
        ["weights", "momentum", "variance", "scored", *(f"sums{n}" for n in range(SHARDS))], torch.float32
    )
    | dict.fromkeys(["tokens", "prefix", "labels", "source", "wanted"], torch.int64)
    | dict.fromkeys(["stream", "window"], torch.int32)
)  # all else, uniforms and settings, is float64


def graphs() -> Iterator[tuple[str, bytes]]:
    """Each graph with its file's name."""
    yield "windows.onnx", _export(_named("windows", batches.windows), {"stream": ("N",), "uniforms": ("W",)})
    done = set()
    for name, objective in OBJECTIVES.items():
        for positions in POSITIONS:
            for job, file in _files(name, positions).items():
                if job != "windows" and file not in done:
                    done.add(file)
                    make = _batch_graph if job == "batch" else partial(_network_graph, job, positions)
                    yield file, make(objective)


def describe(name: str) -> dict[str, Any]:
    """What a program without PyTorch must know to run this model's graphs."""
    objective = OBJECTIVES[name]

    def network(positions: str) -> dict[str, Any]:
        *fixed, (embedding, _) = _model(objective, positions).named_parameters()
        return {
            "graphs": _files(name, positions),
            "fixedWeights": sum(matrix.numel() for _, matrix in fixed),
            "layout": [*([name, list(matrix.shape)] for name, matrix in fixed), [embedding, [-1, WIDTH]]],
        }

    return {
        "networks": {positions: network(positions) for positions in POSITIONS},
        "settings": _batch_settings(objective),
        "protocol": {
            "lead": objective.lead,
            "blank": objective.blank,
            "bothWays": objective.both_ways,
            "decoder": list(objective.decoder) if objective.decoder else None,
        },
    }


def computation(graph: bytes) -> dict[str, bytes] | None:
    """For each output, a hash of the operations that make it. Inner names and order do not count."""
    try:
        parts = onnx.load_from_string(graph).graph
    except DecodeError:
        return None
    made = {"": b""} | {
        given.name: f"{given.name} {given.type.tensor_type.elem_type}".encode() for given in parts.input
    }
    for constant in parts.initializer:
        name, constant.name = constant.name, ""
        made[name] = constant.SerializeToString()
    for node in parts.node:
        operation = [node.op_type, [made.get(name) for name in node.input], *map(str, node.attribute)]
        made |= {
            name: hashlib.sha256(repr([operation, i]).encode()).digest() for i, name in enumerate(node.output)
        }
    return {output.name: made.get(output.name, b"") for output in parts.output}


def _named(output: str, function: Callable[..., Tensor]) -> Function:
    return lambda **given: {output: function(**given)}


def _files(name: str, positions: str) -> dict[str, str]:
    network = f"{'encoder-decoder' if OBJECTIVES[name].decoder else 'single-stack'}-{positions}"
    own = {job: f"{network}-{job}.onnx" for job in ("initial", "gradient", "muon", "loss", "infer")}
    return {"windows": "windows.onnx", "batch": f"{name}-batch.onnx", "adamw": "adamw.onnx", **own}


def _model(objective: Objective, positions: str) -> Transformer:
    with torch.device("meta"):  # only its shapes are used: the weights are an input
        return Transformer(_EXAMPLE_VOCABULARY, objective.decoder is not None, positions == "relative")


def _batch_settings(objective: Objective) -> list[str]:
    return list(inspect.signature(getattr(batches, objective.batch)).parameters)[2:]


def _batch_graph(objective: Objective) -> bytes:
    def make(**given: Tensor) -> dict[str, Tensor]:
        batch = getattr(batches, objective.batch)(**given)
        tensors = batch._asdict() | {"wanted": batch.scored.flatten().nonzero()[:, 0]}
        return {name: tensor for name, tensor in tensors.items() if tensor is not None}

    shapes: Shapes = {"window": (SHARD, CONTEXT + 1), "uniforms": (SHARD, DRAWS, CONTEXT)}
    return _export(make, {**shapes, **dict.fromkeys(_batch_settings(objective), ())})


def _network_graph(job: str, positions: str, objective: Objective) -> bytes:
    model = _model(objective, positions)

    def gradient(wanted: Tensor, labels: Tensor, scored: Tensor, **given: Tensor) -> dict[str, Tensor]:
        given |= {"labels": labels.flatten()[wanted], "scored": scored.flatten()[wanted]}
        with rewrites.scored_only(model, wanted):
            return {"sums": step.gradient(model, **given)}

    def update(**given: Tensor) -> dict[str, Tensor]:
        first, *others = (given.pop(name) for name in shards)
        return step.update(model, job, sum(others, first), **given)

    def loss(weights: Tensor, labels: Tensor, scored: Tensor, **inputs: Tensor) -> dict[str, Tensor]:
        logits = functional_call(model, step.matrices(model, weights), kwargs=inputs)
        return {"loss": total_loss(logits, labels, scored), "logits": logits}

    rows = (SHARD, "T" if objective.decoder else CONTEXT)
    batch: dict[str, Any] = {
        "weights": ("P",),
        "tokens": rows,
        "prefix": (SHARD,),
        "labels": rows,
        "scored": rows,
    }
    prompts: dict[str, Any] = {"weights": ("P",), "tokens": ("B", "T"), "prefix": ("B",)}
    if objective.decoder:
        batch["source"], prompts["source"] = (SHARD, CONTEXT), ("B", "S")
    shards = {f"sums{number}": ("Q",) for number in range(SHARDS)}
    state: Shapes = dict.fromkeys(["weights", "momentum", "variance"], ("P",))
    scales: Shapes = dict.fromkeys(["initial_scale", "embedding_scale", "fan_in"], ())
    clock: Shapes = dict.fromkeys(["step", "steps", "learning_rate"], ())
    jobs: dict[str, tuple[Function, Shapes]] = {
        "initial": (_named("weights", partial(step.initial, model)), {"uniforms": ("P",), **scales}),
        "gradient": (gradient, {**batch, "wanted": ("N",)}),
        **dict.fromkeys(step.OPTIMIZERS, (update, {**shards, **state, **clock})),
        "loss": (loss, batch),
        "infer": (partial(infer, model), prompts),
    }
    return _export(*jobs[job], parameters=sum(matrix.numel() for matrix in model.parameters()))


def infer(model: Transformer, weights: Tensor, **inputs: Tensor) -> dict[str, Tensor]:
    """The logits, with the features and attention of each stack."""
    with rewrites.recording(model) as seen:
        logits = functional_call(model, step.matrices(model, weights), kwargs=inputs)
    inner = {name: torch.stack(layers) if "attention" in name else layers[0] for name, layers in seen.items()}
    return {"logits": logits, **inner}


class _Module(torch.nn.Module):
    def __init__(self, function: Callable[..., tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.function = function

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.function(*inputs)


def _export(function: Function, shapes: Shapes, parameters: int = 0) -> bytes:
    sizes: dict[Any, Any] = _EXAMPLE_SIZES | {"P": parameters, "Q": parameters + 2}
    examples = tuple(
        torch.ones([sizes.get(size, size) for size in shape], dtype=_DTYPES.get(name, torch.float64))
        for name, shape in shapes.items()
    )
    outputs: list[str] = []

    def positional(*inputs: Tensor) -> tuple[Tensor, ...]:
        with rewrites.Rewriting():
            results = function(**dict(zip(shapes, inputs, strict=True)))
        outputs[:] = results
        return tuple(results.values())

    traced: Any = positional
    if parameters:  # tracing writes the backward pass out as plain operations, which the exporter can read
        traced = make_fx(positional, rewrites.DECOMPOSITIONS, tracing_mode="symbolic")(*examples)
    varying = tuple(
        {axis: Dim.DYNAMIC for axis, size in enumerate(shape) if size in sizes} for shape in shapes.values()
    )
    for chatty in ("torch.onnx", "onnx_ir"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.export.export(_Module(traced), examples, dynamic_shapes=(varying,))
        exported = torch.onnx.export(
            program,
            input_names=list(shapes),
            output_names=outputs,
            opset_version=20,
            verbose=False,
            custom_translation_table=rewrites.TRANSLATIONS,
        )
    assert exported is not None
    DeduplicateInitializersPass(size_limit=WIDTH**2)(exported.model)  # Muon's identity matrix, once
    ClearMetadataAndDocStringPass()(exported.model)  # the stack traces hold this machine's paths
    return bytes(exported.model_proto.SerializeToString())
