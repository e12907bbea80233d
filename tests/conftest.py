import os

import pytest
import torch
from safetensors.torch import save_file
from support import filmed, save_clip

import unposed
from unposed.backbones import VGG_STAGES, vgg_features


def pytest_configure():
    """The workers inherit this. Two of one thread each finish sooner than one of two."""
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture
def two_threads():
    """For tests in which batches must be shared among lanes."""
    usual = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(usual)


@pytest.fixture(scope="session")
def starter():
    return unposed.load_model()


@pytest.fixture
def clip(tmp_path):
    return save_clip(tmp_path / "in" / "walk.mp4", filmed()[0])


@pytest.fixture(scope="session")
def random_vgg(tmp_path_factory):
    """Random features stand in for ImageNet's, so that the tests download nothing."""
    torch.manual_seed(0)
    features = vgg_features(3, VGG_STAGES[:3])
    for weight in features.parameters():
        torch.nn.init.kaiming_normal_(weight) if weight.ndim > 1 else torch.nn.init.zeros_(weight)
    path = tmp_path_factory.mktemp("weights") / "vgg.safetensors"
    save_file({f"features.{name}": weight for name, weight in features.state_dict().items()}, path)
    return str(path)
