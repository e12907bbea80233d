"""The large model's network: DINOv2, tuned by low-rank changes, and a heatmap head.

DINOv2's matrices are not stored with a model. They come from the Hugging Face Hub.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from unposed.backbones import DINOV2, Normalise, pretrained
from unposed.template.network import STRIDE, refinement

_WIDTH, _HEADS, _PATCH = 384, 6, 14
_PATCHES = 12  # along each side
_RANKS = range(4, 64, 5)  # of each layer's changes; the later a layer, the more it must change
_TAPS = (3, 7, 11)  # the layers that the head reads
_HEAD_WIDTH = 128

Weights = dict[str, Tensor]


class _TunedLinear(nn.Module):
    """Public layers side by side, with a low-rank change (Hu et al. 2021) that starts at zero."""

    weight: Tensor

    def __init__(self, public: Weights, rank: int, *names: str) -> None:
        super().__init__()
        weight, bias = (torch.cat([public[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
        outputs, inputs = weight.shape
        self.register_buffer("weight", weight, persistent=False)
        self.bias = nn.Parameter(bias)
        self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, tokens: Tensor) -> Tensor:
        return functional.linear(tokens, self._changed(), self.bias)

    def merged(self) -> nn.Linear:
        """A plain layer that does the same."""
        outputs, inputs = self.weight.shape
        linear = nn.Linear(inputs, outputs, device="meta")
        linear.weight, linear.bias = nn.Parameter(self._changed()), self.bias
        return linear

    def _changed(self) -> Tensor:
        return torch.addmm(self.weight, self.up, self.down)


class _Layer(nn.Module):
    def __init__(self, public: Weights, rank: int) -> None:
        super().__init__()
        self.norm1, self.norm2 = (nn.LayerNorm(_WIDTH, eps=1e-6) for _ in range(2))
        self.load_state_dict({name: public[name] for name in self.state_dict()})
        self.scales = nn.Parameter(torch.stack([public[f"layer_scale{half}.lambda1"] for half in (1, 2)]))
        self.project = _TunedLinear(public, rank, *(f"attention.attention.{to}" for to in ("query", "key", "value")))
        self.merge = _TunedLinear(public, rank, "attention.output.dense")
        self.widen, self.narrow = _TunedLinear(public, rank, "mlp.fc1"), _TunedLinear(public, rank, "mlp.fc2")

    def forward(self, tokens: Tensor) -> Tensor:
        parts = self.project(self.norm1(tokens)).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(*parts).transpose(1, 2).flatten(2)
        tokens = torch.addcmul(tokens, self.scales[0], self.merge(attended))
        return torch.addcmul(tokens, self.scales[1], self.narrow(functional.gelu(self.widen(self.norm2(tokens)))))


class _Encoder(nn.Module):
    filters: Tensor
    summary: Tensor
    places: Tensor

    def __init__(self, public: Weights) -> None:
        super().__init__()
        embeddings = _under(public, "embeddings.")
        summary_place, places = embeddings["position_embeddings"].tensor_split([1], dim=1)
        places = functional.interpolate(places.mT.unflatten(-1, (37, 37)), _PATCHES, mode="bicubic").flatten(2).mT
        for name, value in {
            "filters": embeddings["patch_embeddings.projection.weight"].flatten(1),
            "summary": embeddings["cls_token"] + summary_place,
            "places": (places + embeddings["patch_embeddings.projection.bias"]).contiguous(),
        }.items():
            self.register_buffer(name, value, persistent=False)
        self.normalise = Normalise()
        self.layers = nn.ModuleList(
            _Layer(_under(public, f"encoder.layer.{number}."), rank) for number, rank in enumerate(_RANKS)
        )

    def forward(self, crops: Tensor) -> list[Tensor]:
        """The tapped layers' tokens (batch, 1 + patches, width). The first token sums up the whole crop."""
        pictures = functional.interpolate(self.normalise(crops), _PATCHES * _PATCH, mode="bilinear")
        patches = pictures.unfold(2, _PATCH, _PATCH).unfold(3, _PATCH, _PATCH).permute(0, 2, 3, 1, 4, 5)
        tokens = functional.linear(patches.flatten(3).flatten(1, 2), self.filters) + self.places
        tokens, tapped = torch.cat([self.summary.expand(len(crops), -1, -1), tokens], dim=1), []
        for number, layer in enumerate(self.layers):
            tokens = layer(tokens)
            if number in _TAPS:
                tapped.append(tokens)
        return tapped


class LargeNetwork(nn.Module):
    """Takes and gives what ``PoseNetwork`` does. Whatever the crop's size, DINOv2 sees it at 168 pixels."""

    def __init__(self, joints: int) -> None:
        super().__init__()
        self.encoder = _Encoder(pretrained(DINOV2))
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in _TAPS)
        self.spread = nn.Linear(len(_TAPS) * _WIDTH, 4 * _HEAD_WIDTH)
        self.refine = refinement(_HEAD_WIDTH)
        self.to_heatmaps = nn.Conv2d(_HEAD_WIDTH, 4 * joints, 1)
        self.to_absence = nn.Linear(len(_TAPS) * _WIDTH, joints)

    def merge_changes(self) -> None:
        """Add each low-rank change to its matrix once, in place. The network can then only be read from."""
        for layer in self.encoder.layers:
            for name, child in list(layer.named_children()):
                if isinstance(child, _TunedLinear):
                    layer.add_module(name, child.merged())

    def forward(self, crops: Tensor) -> Tensor:
        tokens = torch.cat([norm(tap) for norm, tap in zip(self.norms, self.encoder(crops), strict=True)], dim=-1)
        features = self.spread(tokens[:, 1:]).unflatten(1, (_PATCHES, _PATCHES)).permute(0, 3, 1, 2)
        heatmaps = functional.pixel_shuffle(self.to_heatmaps(self.refine(functional.pixel_shuffle(features, 2))), 2)
        heatmaps = functional.interpolate(heatmaps.float(), crops.shape[1] // STRIDE, mode="bilinear")
        return torch.cat([heatmaps.flatten(2), self.to_absence(tokens[:, 0]).float()[..., None]], dim=-1)


def _under(weights: Weights, prefix: str) -> Weights:
    return {name.removeprefix(prefix): weight for name, weight in weights.items() if name.startswith(prefix)}
