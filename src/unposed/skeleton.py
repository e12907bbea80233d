"""Joints by name, with their bones and mirror pairs."""

from collections.abc import Iterable
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from unposed.config import Settings

# Names become column headers, so none can be taken for a spreadsheet formula.
JointName = Annotated[str, Field(pattern=r"^[^\W_]\w*$")]


class Skeleton(Settings):
    """Named joints. Each mirror pair is (the subject's own left, its right)."""

    joints: tuple[JointName, ...]
    bones: tuple[tuple[str, str], ...] = ()
    mirror_pairs: tuple[tuple[str, str], ...] = ()

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        paired = [name for pair in self.mirror_pairs for name in pair]
        for names in (self.joints, paired):
            if repeated := {name for name in names if names.count(name) > 1}:
                raise ValueError(f"joints are listed twice: {sorted(repeated)}")
        if unknown := set(paired).union(*self.bones) - set(self.joints):
            raise ValueError(f"bones or mirror pairs name unknown joints: {sorted(unknown)}")
        return self

    def __len__(self) -> int:
        return len(self.joints)

    def only(self, names: tuple[str, ...]) -> "Skeleton":
        """These joints, in this order, with the bones and mirror pairs among them."""
        bones, pairs = (
            tuple(pair for pair in kind if set(pair) <= set(names)) for kind in (self.bones, self.mirror_pairs)
        )
        return Skeleton(joints=names, bones=bones, mirror_pairs=pairs)

    def indices(self, names: Iterable[str]) -> np.ndarray:
        """The positions of these joints."""
        return np.array([self.joints.index(name) for name in names], dtype=np.int64)

    def pair_indices(self, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        """(pairs, 2) positions of bones or mirror pairs."""
        return self.indices(name for pair in pairs for name in pair).reshape(-1, 2)

    @property
    def mirror_order(self) -> np.ndarray:
        """(joints,) permutation that swaps left and right."""
        order = np.arange(len(self))
        pairs = self.pair_indices(self.mirror_pairs)
        order[pairs] = pairs[:, ::-1]
        return order
