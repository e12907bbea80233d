"""The backbone in 8-bit integers, which CPUs with VNNI instructions run at twice the speed of bfloat16.

Each channel of each activation has its own step, the value of one level, and steps are folded into
the weights. They come from the batch normalisations, so a stored model needs no pictures to calibrate
on. The operators are those to which ``torch.compile`` lowers quantised convolutions.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from unposed.backbones import ResidualBlock, ResNet18

_DEVIATIONS = 10.0  # above a channel's mean, at which it saturates
_GREY = 115  # the level of a picture that stands for zero: the mean of ImageNet's three
_MIDDLE = 128  # the level that stands for zero in a shortcut, which has both signs


class _Convolution:
    """From levels to levels. They cannot be negative, so each output has passed a ReLU."""

    def __init__(self, conv: nn.Conv2d, steps_in: Tensor, steps_out: Tensor, zero_in: int = 0) -> None:
        weight = conv.weight * steps_in[:, None, None] / steps_out[:, None, None, None]
        scales = weight.abs().amax(dim=(1, 2, 3)).clamp(min=1e-12) / 127
        levels = (weight / scales[:, None, None, None]).round().to(torch.int8).contiguous()
        self._geometry = (conv.stride, conv.padding, conv.dilation, conv.groups)
        usual_input = (8, conv.in_channels, 32, 32)
        packed = torch.ops.onednn.qconv_prepack(levels, scales, 1.0, zero_in, *self._geometry, usual_input)
        self._operands = (1.0, zero_in, packed, scales, torch.zeros(len(scales), dtype=torch.long))
        self._bias = conv.get_parameter("bias") / steps_out

    def __call__(self, levels: Tensor, zero: int = 0) -> Tensor:
        return torch.ops.onednn.qconv2d_pointwise(
            levels, *self._operands, self._bias, *self._geometry, 1.0, zero, None, "none", [], ""
        )

    def add_to(self, total: Tensor, zero: int, levels: Tensor) -> Tensor:
        """Add the output to ``total``, in place, before the ReLU."""
        adding: tuple[object, ...] = (1.0, zero, "sum", None, "relu", [], "")
        return torch.ops.onednn.qconv2d_pointwise.binary(
            levels, *self._operands, total, self._bias, *self._geometry, 1.0, 0, None, *adding
        )


def _steps(*norms: nn.Module) -> Tensor:
    """(channels,) steps for the sum of what these batch normalisations put out."""
    means, gains = (torch.stack([norm.get_parameter(name) for norm in norms]) for name in ("bias", "weight"))
    return (means.clamp(min=0).sum(dim=0) + _DEVIATIONS * gains.norm(dim=0)).clamp(min=1e-3) / 255


class _Block:
    def __init__(self, block: ResidualBlock, steps_in: Tensor, steps_out: Tensor) -> None:
        between = _steps(block.bn1)
        self._first = _Convolution(fuse_conv_bn_eval(block.conv1, block.bn1), steps_in, between)
        self._second = _Convolution(fuse_conv_bn_eval(block.conv2, block.bn2), between, steps_out)
        self._shortcut = block.downsample and _Convolution(fuse_conv_bn_eval(*block.downsample), steps_in, steps_out)

    def __call__(self, levels: Tensor) -> Tensor:
        total, zero = (self._shortcut(levels, _MIDDLE), _MIDDLE) if self._shortcut else (levels, 0)
        return self._second.add_to(total, zero, self._first(levels))


class QuantisedResNet18(nn.Module):
    """Stands in for a ``ResNet18`` in evaluation mode, for uint8 pictures on the CPU."""

    def __init__(self, backbone: ResNet18, precision: torch.dtype) -> None:
        super().__init__()
        stem, normalise = fuse_conv_bn_eval(backbone.conv1, backbone.bn1), backbone.normalise
        stem.get_parameter("bias").add_(stem.weight.sum(dim=(2, 3)) @ (normalise.shift + _GREY * normalise.gain))
        self._stages: list[tuple[list[_Block], Tensor]] = []
        steps = None
        for first, second in (backbone.layer1, backbone.layer2, backbone.layer3):
            assert isinstance(first, ResidualBlock)
            assert isinstance(second, ResidualBlock)
            # All that is added up in a stage shares its steps.
            own = _steps(first.downsample[1] if first.downsample else backbone.bn1, first.bn2, second.bn2)
            if steps is None:
                self._stem, steps = _Convolution(stem, normalise.gain, own, _GREY), own
            self._stages.append(
                ([_Block(first, steps, own), _Block(second, own, own)], own[:, None, None].to(precision))
            )
            steps = own

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        levels = _pool(self._stem(pictures.permute(0, 3, 1, 2)))
        outputs = []
        for (first, second), steps in self._stages:
            levels = second(first(levels))
            outputs.append((levels, steps))
        fine, coarse = (levels * steps for levels, steps in outputs[1:])
        return fine, coarse


def _pool(levels: Tensor) -> Tensor:
    """3 x 3 max pooling at stride 2 of an even-sided map, several times faster than ``max_pool2d`` on bytes."""
    rows = torch.maximum(levels[:, :, 0::2], levels[:, :, 1::2])
    rows[:, :, 1:].clamp_(min=levels[:, :, 1:-1:2])
    pooled = torch.maximum(rows[..., 0::2], rows[..., 1::2])
    pooled[..., 1:].clamp_(min=rows[..., 1:-1:2])
    return pooled
