"""The training loop and the layers that both networks share."""

import copy
import time
from collections.abc import Callable, Iterator

import torch
from torch import nn

# Without the processor's own instructions, bfloat16 is many times slower than float32.
FAST_TYPE = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def fast_arithmetic() -> torch.autocast:
    return torch.autocast("cpu", enabled=FAST_TYPE is torch.bfloat16)


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(convolution(width, width), convolution(width, width)[:2])

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return (values + self.branch(values)).relu_()


class OrthogonalMomentum(torch.optim.Optimizer):
    """Muon (Jordan and others, 2024) on flattened filters: it needs far fewer steps than Adam."""

    def __init__(self, filters: list[nn.Parameter], decay: float) -> None:
        super().__init__(filters, {"lr": 0.0})
        self.decay = decay

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weights in self.param_groups[0]["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
            momentum.lerp_(weights.grad, 0.1)
            update = weights.grad.lerp(momentum, 0.9).permute(0, 2, 3, 1)
            matrix = update.reshape(len(weights), -1)
            matrix = (matrix / (matrix.norm() + 1e-12)).to(FAST_TYPE)
            for _ in range(4):
                gram = matrix @ matrix.T
                matrix = torch.addmm(matrix, -4.775 * gram + 2.0315 * gram @ gram, matrix, beta=3.4445)
            direction = matrix.view(update.shape).permute(0, 3, 1, 2)
            weights.mul_(1 - rate * self.decay).sub_(direction, alpha=rate * 0.2 * max(matrix.shape) ** 0.5)


def fit(
    network: nn.Module, next_loss: Callable[[], torch.Tensor], minutes: float, reports: int
) -> Iterator[tuple[nn.Module, str]]:
    """Trains for that long on the clock. Now and then, and last, yields the weights' running average."""
    network.to(memory_format=torch.channels_last)
    average = copy.deepcopy(network).eval()
    filters = [one for one in network.parameters() if one.ndim == 4 and min(one.shape[:2]) >= 16]
    others = [one for one in network.parameters() if all(one is not known for known in filters)]
    optimizers = [OrthogonalMomentum(filters, decay=0.1), torch.optim.AdamW(others, weight_decay=0.01)]
    start, steps, reported, recent = time.monotonic(), 0, 0, 0.0
    while reported < reports:
        done = (time.monotonic() - start) / (60 * minutes)
        steps += 1
        network.zero_grad()
        loss = next_loss()
        loss.backward()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = 3e-3 * min(steps / 60, 1, max(1.4 * (1 - done), 0.01))
            optimizer.step()
        recent += (loss.item() - recent) / min(steps, 100)
        if steps % 4 == 0:
            for kept, now in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
                if kept.is_floating_point():
                    kept.lerp_(now, max(0.015, min(1, 40 / steps)))
        if done * reports >= reported + 1:
            reported += 1
            yield average, f"{done:.0%}, step {steps}, {time.process_time():.0f} s of CPU, loss {recent:.3f}"
