"""Learning the tree's weights with a structural SVM, on validation pairs and mined negatives."""

import copy
import logging
from collections.abc import Iterator

import numpy as np
import torch

from unposed.biposelets.detector import Candidates, Detector
from unposed.biposelets.frame_pairs import FramePair
from unposed.biposelets.model import BiposeletModel
from unposed.biposelets.pair_store import PairStore, Role
from unposed.biposelets.subposes import box_of
from unposed.biposelets.svm import Svm

log = logging.getLogger(__name__)

_RIGHT, _WRONG = 0.2, 0.4  # the worst point's error, in scales
_SMALLEST_SCALE = 55 / 224  # of the window; smaller people are too blurred to teach
_MOST_PER_PICTURE = 2000
_BLANKED_PICTURES = 30


def learn_weights(model: BiposeletModel, pairs: PairStore) -> BiposeletModel:
    """The model with these settings' detection options and, unless the SVM is off, with learnt weights."""
    settings, options = pairs.settings, pairs.settings.svm
    card = model.card.model_copy(update={"settings": settings.architecture.model_dump()})
    model = BiposeletModel(card, copy.deepcopy(model.network))
    if not options.enabled:
        return model
    detector = model.detector()
    subposes, edges = len(settings.tree.subposes), len(settings.tree.edges)
    svm = Svm(np.array([-np.inf] + [options.least_unary] * subposes + [options.least_stiffness, -np.inf] * 2 * edges))

    validation = [
        pair for pair in pairs.having(Role.VALIDATION) if pairs.scales[pair] >= _SMALLEST_SCALE * pairs.store.size
    ]
    positives = []
    for pair in validation:
        found, errors = _round_person(detector, pairs, pair)
        positives += list(found.features[errors < (_RIGHT if options.supervised else np.inf)][:1])
    if len(positives) < 10:
        log.warning(
            "Only %d validation pairs can teach the SVM, so the tree keeps its initial weights.", len(positives)
        )
        return model
    svm.add(np.array(positives), +1, 2 * options.c)
    svm.solve(options.gap, options.passes)

    def negatives() -> Iterator[Candidates]:
        for pair in validation if options.supervised else ():
            found, errors = _round_person(detector, pairs, pair)
            yield found.take(np.flatnonzero(errors > _WRONG)[:2])
        for picture, scale in _empty_pictures(pairs):
            yield detector.detect(
                picture, np.array([0, 0, *picture.size]), scale, None if detector.settings.varied else _MOST_PER_PICTURE
            )

    detector.weights = svm.weights
    for found in negatives():
        svm.add(found.features[found.scores >= -1], -1, options.c)
        svm.solve(options.gap, options.passes)
        if svm.megabytes > options.cache_megabytes:
            svm.drop_idle_negatives()
        detector.weights = svm.weights
    model.network.weights.copy_(torch.from_numpy(svm.weights))
    return model


def _round_person(detector: Detector, pairs: PairStore, pair: int) -> tuple[Candidates, np.ndarray]:
    """Candidates near the labels, and each one's worst error in scales."""
    points, scale = pairs.points[pair], pairs.scales[pair]
    found = detector.detect(pairs[pair], box_of(points, scale), scale)
    return found, np.nanmax(np.linalg.norm(found.points - points, axis=-1), axis=(1, 2)) / scale


def _empty_pictures(pairs: PairStore) -> Iterator[tuple[FramePair, float]]:
    """Pictures of nobody, with a scale to search at. Failing any, training pairs with the person blanked out."""
    empty, training = pairs.having(Role.EMPTY), pairs.having(Role.TRAINING)
    yield from ((pairs[pair], pairs.scales[pair]) for pair in empty)
    for pair in training[:: max(1, len(training) // _BLANKED_PICTURES)] if len(empty) == 0 else ():
        picture = pairs[pair]
        left, top, right, bottom = np.maximum(box_of(pairs.points[pair], pairs.scales[pair] / 2), 0).astype(int)
        for layer in (picture.first, picture.second, picture.flow):
            layer[top:bottom, left:right] = layer.mean(axis=(0, 1))
        yield picture, pairs.scales[pair]
