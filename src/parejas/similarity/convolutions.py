"""Rewrites a quantised graph's linear layers as 1x1 convolutions, which compute the same.

On a processor without VNNI, OpenVINO's int8 matrix product is no faster than its fp32 one, and its
int8 convolution is twice as fast. A batch becomes pictures that are one pixel high, with a pixel
for each token. Transposing between the two forms is slow, so what lies between the layers is
rewritten for pictures too, wherever it has a known form.
"""

import numpy as np
import openvino as ov
from openvino import opset13 as ops
from openvino.utils.node_factory import NodeFactory

SLOW_KERNEL = "jit_gemm"
ELEMENTWISE = frozenset({"Add", "Multiply", "Gelu", "Relu", "FakeQuantize"})
HEADS_FIRST = [0, 2, 1, 3]


def has_slow_products(quantised: ov.Model, example: tuple[np.ndarray, ...]) -> bool:
    """The runtime picks its kernels only when it is given an input."""
    request = ov.Core().compile_model(quantised, "CPU", {"PERF_COUNT": True}).create_infer_request()
    request.infer(example)
    return any(
        layer.node_type == "FullyConnected" and layer.exec_type.startswith(SLOW_KERNEL)
        for layer in request.profiling_info
    )


def with_convolutions(quantised: ov.Model) -> ov.Model:
    graph, pictures = quantised.clone(), Pictures()
    for node in graph.get_ordered_ops():
        for rewrite in (_linear_layer, _elementwise, _layer_norm, _attention):
            if picture := rewrite(node, pictures):
                # Where nothing reads these tokens in the end, they leave the graph.
                tokens = ops.squeeze(ops.transpose(picture, [0, 2, 3, 1]), 1)
                node.output(0).replace(tokens.output(0))
                pictures[tokens.name] = picture
                break
    graph.validate_nodes_and_infer_types()
    return graph


class Pictures(dict[str, ov.Node]):
    """By the name of the node that has the same values as tokens."""

    def of(self, tokens: ov.Node) -> ov.Node:
        if tokens.name not in self:
            self[tokens.name] = ops.transpose(ops.unsqueeze(tokens, 1), [0, 3, 1, 2])
        return self[tokens.name]


def _linear_layer(node: ov.Node, pictures: Pictures) -> ov.Node | None:
    """Of quantised tokens, with int8 weights that have a scale for each row."""
    if not _is(node, "MatMul", transpose_a=False, transpose_b=True):
        return None
    tokens, weights = _inputs(node)
    whole = _behind(weights, "Multiply", "Convert")
    if not whole or (_rank(tokens), _rank(weights)) != (3, 2):
        return None
    if not (_is(whole, "Constant") and _is(scales := _inputs(weights)[1], "Constant")):
        return None
    kernel = ops.convert(ops.constant(whole.data[..., None, None]), np.float32)
    return _convolution(pictures.of(tokens), ops.multiply(kernel, scales.data[..., None, None]))


def _elementwise(node: ov.Node, pictures: Pictures) -> ov.Node | None:
    inputs = _inputs(node)
    if node.get_type_name() not in ELEMENTWISE or not any(own.name in pictures for own in inputs):
        return None
    own = []
    for given in inputs:
        if _is(given, "Constant") and given.data.shape[:-1] in ((), (1, 1)):
            own.append(ops.constant(given.data.reshape(1, -1, 1, 1)))
        elif _rank(given) == 3:
            own.append(pictures.of(given))
        else:
            return None
    if _is(node, "Add") and not any(_is(given, "Constant") for given in inputs):
        # This changes no value. A sum that is fused into a convolution costs two more copies.
        own[0] = ops.maximum(own[0], np.finfo(np.float32).min)
    return NodeFactory("opset13").create(node.get_type_name(), own, node.get_attributes())


def _layer_norm(node: ov.Node, pictures: Pictures) -> ov.Node | None:
    if not _is(node, "MVN", normalize_variance=True, eps_mode="INSIDE_SQRT"):
        return None
    tokens, axes = _inputs(node)
    if tokens.name not in pictures or not _holds(axes, [-1]) or not (size := _width(node)):
        return None
    # The runtime would reorder the whole picture for a plain mean.
    mean = _convolution(pictures.of(tokens), np.full((1, size, 1, 1), 1 / size, np.float32))
    centred, floor = ops.subtract(pictures.of(tokens), mean), size * node.get_attributes()["eps"]
    return ops.multiply(ops.normalize_l2(centred, [1], floor, "add"), np.float32(size**0.5))


def _attention(node: ov.Node, pictures: Pictures) -> ov.Node | None:
    """`node` is the one that joins the heads."""
    turn = _behind(node, "Reshape")
    attention = _behind(node, "Reshape", "Transpose", "Reshape")
    if not (turn and attention and _is(attention, "ScaledDotProductAttention", causal=False)):
        return None
    if len(inputs := _inputs(attention)) != 5 or not _holds(_inputs(turn)[1], HEADS_FIRST):
        return None
    *split, mask, scale = inputs
    queries, keys, values = heads = [_heads(own, pictures) for own in split]
    if not all(heads) or _rank(node) != 3 or mask.get_element_type() != ov.Type.boolean:
        return None
    scores = ops.multiply(ops.matmul(queries, keys, True, False), scale)
    weights = ops.softmax(ops.add(scores, ops.select(mask, np.float32(0), np.float32(-1e9))), 3)
    attended = ops.matmul(values, weights, False, True)
    size = np.prod([attended.get_output_partial_shape(0)[axis].get_length() for axis in (1, 2)])
    return ops.reshape(attended, np.array([0, size, 1, -1]), True)


def _heads(split: ov.Node, pictures: Pictures) -> ov.Node | None:
    """By sentence, head, dimension and token. They are in fp32, whose product is the faster."""
    tokens = _behind(split, "Transpose", "Reshape")
    if not (tokens and tokens.name in pictures and _holds(_inputs(split)[1], HEADS_FIRST)):
        return None
    if not (size := _width(tokens)) or not (each := _width(split)):
        return None
    picture = _behind(pictures.of(tokens), "FakeQuantize") or pictures.of(tokens)
    return ops.reshape(picture, np.array([0, size // each, each, -1]), True)


def _convolution(picture: ov.Node, kernel: ov.Node | np.ndarray) -> ov.Node:
    return ops.convolution(picture, kernel, [1, 1], [0, 0], [0, 0], [1, 1])


def _inputs(node: ov.Node) -> list[ov.Node]:
    return [own.get_node() for own in node.input_values()]


def _is(node: ov.Node, kind: str, **attributes: object) -> bool:
    if node.get_type_name() != kind:
        return False
    return not attributes or attributes.items() <= node.get_attributes().items()


def _holds(node: ov.Node, values: list[int]) -> bool:
    return _is(node, "Constant") and node.data.tolist() == values


def _behind(node: ov.Node, *kinds: str) -> ov.Node | None:
    """What feeds a chain of first inputs that are of these kinds, counting back from `node`."""
    for kind in kinds:
        if not _is(node, kind):
            return None
        node = _inputs(node)[0]
    return node


def _rank(node: ov.Node) -> int:
    """0 if it varies, or if the node has several outputs, which its name does not tell apart."""
    rank = node.get_output_partial_shape(0).rank
    return int(rank.get_length()) if rank.is_static and node.get_output_size() == 1 else 0


def _width(node: ov.Node) -> int:
    """The size of its last axis, or 0 if that varies."""
    last = node.get_output_partial_shape(0)[-1]
    return int(last.get_length()) if last.is_static else 0
