"""Turns a PyTorch module of the form in `similarity.originals` into an OpenVINO graph."""

import openvino as ov
import torch


@torch.no_grad()
def graph_of(network: torch.nn.Module, embeddings: torch.Tensor) -> ov.Model:
    # The example has padding, or tracing would record a shortcut that ignores the mask.
    mask = torch.ones((2, 48), dtype=torch.int64)
    mask[1, 40:] = 0
    any_size = {0: torch.export.Dim.AUTO, 1: torch.export.Dim.AUTO}
    example = mask * 5, mask, embeddings[mask * 5]
    program = torch.export.export(network.eval(), example, dynamic_shapes=[any_size] * 3)
    return ov.convert_model(program, input=[[-1, -1], [-1, -1], [-1, -1, embeddings.shape[1]]])
