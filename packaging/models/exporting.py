"""From a trained network to the file that the program loads."""

import copy

import torch
from corpus import CREDIT
from torch import nn

from core.segmentation.network_files import save_network


def export(name: str, network: nn.Module, side: int) -> None:
    example = (torch.zeros(1, 1, side, side),)
    network = copy.deepcopy(network).to(memory_format=torch.contiguous_format).eval()
    program = torch.onnx.export(network, example, input_names=["pictures"], verbose=False)
    model = program.model_proto
    # The exporter notes the source file and line of every node.
    graph = model.graph
    for part in (graph, *graph.node, *graph.value_info, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
    save_network(name, model.SerializeToString(), CREDIT)
