"""Backbones that both methods build on, with their public weights."""

import itertools

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from unposed.errors import UnposedError

RESNET18 = "timm/resnet18.tv_in1k"
VGG16 = "timm/vgg16.tv_in1k"
DINOV2 = "facebook/dinov2-small"
IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_DEVIATION = (0.229, 0.224, 0.225)


def pretrained(name: str) -> dict[str, Tensor]:
    """Weights from a safetensors file, or by name from the Hugging Face Hub, downloaded once."""
    from huggingface_hub import hf_hub_download

    try:
        return load_file(name if name.endswith(".safetensors") else hf_hub_download(name, "model.safetensors"))
    except OSError as error:
        raise UnposedError(f"Could not get the weights {name}: {error}") from None


class Normalise(nn.Module):
    """RGB pictures (batch, height, width, 3) in 0..255 to ImageNet's (batch, 3, height, width)."""

    gain: Tensor
    shift: Tensor

    def __init__(self) -> None:
        super().__init__()
        mean, deviation = torch.tensor(IMAGENET_MEAN), torch.tensor(IMAGENET_DEVIATION)
        self.register_buffer("gain", 1 / (255 * deviation), persistent=False)
        self.register_buffer("shift", -mean / deviation, persistent=False)

    def forward(self, pictures: Tensor) -> Tensor:
        return torch.addcmul(self.shift, pictures.to(self.gain.dtype), self.gain).permute(0, 3, 1, 2)

    def undo(self, normalised: Tensor) -> Tensor:
        return ((normalised.permute(0, 2, 3, 1) - self.shift) / self.gain).round().clamp(0, 255).byte()


class ResidualBlock(nn.Module):
    """ResNet's basic block. Attribute names are those of the public weights."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample.extend([nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)])

    def forward(self, features: Tensor) -> Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(features)).relu_()))
        return change.add_(self.downsample(features)).relu_()


class ResNet18(nn.Module):
    """ResNet-18 up to stride 16. Its stem and first stage are frozen.

    Freezing them halves the cost of training, and keeps filters that were learnt from photographs.
    """

    def __init__(self) -> None:
        super().__init__()
        self.normalise = Normalise()
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(ResidualBlock(64, 64), ResidualBlock(64, 64))
        self.layer2 = nn.Sequential(ResidualBlock(64, 128, 2), ResidualBlock(128, 128))
        self.layer3 = nn.Sequential(ResidualBlock(128, 256, 2), ResidualBlock(256, 256))
        for frozen in (self.conv1, self.bn1, self.layer1):
            frozen.requires_grad_(False)

    def load_imagenet(self) -> None:
        weights = pretrained(RESNET18)
        self.load_state_dict({name: weights.get(name, own) for name, own in self.state_dict().items()})

    def train(self, mode: bool = True) -> "ResNet18":
        super().train(mode)
        self.bn1.eval()
        self.layer1.train(mode and next(self.layer1.parameters()).requires_grad)
        return self

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """RGB (batch, height, width, 3) in 0..255 to 128 channels at stride 8 and 256 at stride 16."""
        stem = nn.functional.max_pool2d(self.bn1(self.conv1(self.normalise(pictures))), 3, 2, 1).relu_()
        fine = self.layer2(self.layer1(stem))
        return fine, self.layer3(fine)


VGG_STAGES = ((64, 64), (128, 128), (256, 256, 256), (512, 512, 512), (512, 512, 512))


def vgg_features(inputs: int, stages: tuple[tuple[int, ...], ...]) -> nn.Sequential:
    """Stages of VGG-16, each ending in a pooling. Layers are numbered as in the public weights."""
    layers = nn.Sequential()
    for stage in stages:
        for outputs in stage:
            layers.extend([nn.Conv2d(inputs, outputs, 3, padding=1), nn.ReLU(inplace=True)])
            inputs = outputs
        # Pooling commutes with ReLU, and leaves it a quarter of the work.
        layers.insert(len(layers) - 1, nn.MaxPool2d(2))
    return layers


def fold(module: nn.Module) -> nn.Module:
    """Merge each batch normalisation into the convolution declared just before it, in place."""
    children = list(module.named_children())
    for (name, child), (next_name, following) in itertools.pairwise(children):
        if isinstance(child, nn.Conv2d) and isinstance(following, nn.BatchNorm2d):
            setattr(module, name, fuse_conv_bn_eval(child, following))
            setattr(module, next_name, nn.Identity())
    for child in module.children():
        fold(child)
    return module
