"""Rewrites a quantised graph's linear layers as 1x1 convolutions, which compute the same.

On a processor without VNNI, OpenVINO's int8 matrix product is no faster than its fp32 one, and its
int8 convolution is twice as fast. A batch becomes pictures that are one pixel high, with a pixel
for each token.
"""

import numpy as np
import openvino as ov
from openvino import opset13 as ops
from openvino.utils.node_factory import NodeFactory

SLOW_KERNEL = "jit_gemm"
# These work on each number alone, so the runtime can fuse them into the convolution before them.
ELEMENTWISE = frozenset({"Add", "Multiply", "Gelu", "Relu", "FakeQuantize"})


def has_slow_products(quantised: ov.Model, example: tuple[np.ndarray, ...]) -> bool:
    """The runtime picks its kernels only when it is given an input."""
    request = ov.Core().compile_model(quantised, "CPU", {"PERF_COUNT": True}).create_infer_request()
    request.infer(example)
    return any(
        layer.node_type == "FullyConnected" and layer.exec_type.startswith(SLOW_KERNEL)
        for layer in request.profiling_info
    )


def with_convolutions(quantised: ov.Model) -> ov.Model:
    graph = quantised.clone()
    pictures: dict[str, ov.Node] = {}  # by the name of the node that has the same as tokens
    for product in filter(_is_linear_layer, graph.get_ordered_ops()):
        tokens, weights = (own.get_node() for own in product.input_values())
        if tokens.name not in pictures:
            pictures[tokens.name] = ops.transpose(ops.unsqueeze(tokens, 1), [0, 3, 1, 2])
        whole, scales = (own.get_node() for own in weights.input_values())
        kernel = ops.multiply(
            ops.convert(ops.constant(_data(whole.input_value(0))[..., None, None]), np.float32),
            scales.data[..., None, None],
        )
        picture = ops.convolution(pictures[tokens.name], kernel, [1, 1], [0, 0], [0, 0], [1, 1])
        last = product
        while following := _fusable_after(last):
            constants = (_data(own).reshape(1, -1, 1, 1) for own in following.input_values()[1:])
            picture, last = _like(following, picture, *constants), following
        back = ops.squeeze(ops.transpose(picture, [0, 2, 3, 1]), 1)
        last.output(0).replace(back.output(0))
        pictures[back.name] = picture
    graph.validate_nodes_and_infer_types()
    return graph


def _data(constant: ov.Output) -> np.ndarray:
    data: np.ndarray = constant.get_node().data
    return data


def _kinds(inputs: list[ov.Output]) -> list[str]:
    return [own.get_node().get_type_name() for own in inputs]


def _is_linear_layer(node: ov.Node) -> bool:
    """Of quantised tokens, with int8 weights that have a scale for each row."""
    if node.get_type_name() != "MatMul":
        return False
    tokens, weights = node.input_values()
    return bool(
        node.get_attributes() == {"transpose_a": False, "transpose_b": True}
        and [len(own.get_partial_shape()) for own in (tokens, weights)] == [3, 2]
        and _kinds([weights, *weights.get_node().input_values()])
        == ["Multiply", "Convert", "Constant"]
    )


def _fusable_after(node: ov.Node) -> ov.Node | None:
    first, *others = (own.get_node() for own in node.output(0).get_target_inputs())
    if others or first.get_type_name() not in ELEMENTWISE:
        return None
    constants = first.input_values()[1:]
    if set(_kinds(constants)) - {"Constant"}:
        return None
    return first if all(own.shape[:-1] in ((), (1, 1)) for own in map(_data, constants)) else None


def _like(node: ov.Node, picture: ov.Node, *constants: np.ndarray) -> ov.Node:
    inputs = [picture, *(ops.constant(own) for own in constants)]
    return NodeFactory("opset13").create(node.get_type_name(), inputs, node.get_attributes())
