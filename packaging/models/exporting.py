"""From a training checkpoint to the file that the program loads."""

from pathlib import Path

import torch
from torch import nn

from core.segmentation.network_files import save_network

CREDIT = (
    "Trained on Jun Cheng's brain tumor dataset (figshare 1512427, CC BY 4.0) and on the no_tumor images of "
    "Brain Tumor Classification (MRI) by Sartaj Bhuvaji and others (MIT)."
)


def export(name: str, network: nn.Module, checkpoint: Path, side: int) -> None:
    network.load_state_dict(torch.load(checkpoint, weights_only=True))
    example = (torch.zeros(1, 1, side, side),)
    program = torch.onnx.export(network.eval(), example, input_names=["pictures"], verbose=False)
    model = program.model_proto
    # The exporter notes the source file and line of every node.
    graph = model.graph
    for part in (graph, *graph.node, *graph.value_info, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
    save_network(name, model.SerializeToString(), CREDIT)
