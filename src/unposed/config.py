"""The base of all typed settings."""

from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from yaml.composer import ComposerError

from unposed.errors import UnposedError

_MAX_BYTES = 1 << 20


class _StrictLoader(yaml.SafeLoader):
    """PyYAML would let a repeated key, such as a second ``loop:``, replace the first without a word."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        names: set[str] = set()
        for key, _ in node.value:
            if str(key.value) in names:
                raise ComposerError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            names.add(str(key.value))
        return node


class Settings(BaseModel):
    """Immutable, validated settings in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _keep_nested_defaults(cls, values: Any) -> Any:
        """A key with no value keeps its default; so do the unset keys of a group, as this class gives them."""
        if not isinstance(values, dict):
            return values
        defaults = {name: field.default for name, field in cls.model_fields.items()}
        return {
            name: merge(defaults[name].model_dump(exclude_unset=True), given)
            if isinstance(defaults.get(name), Settings)
            else given
            for name, given in values.items()
            if given is not None or name not in defaults
        }

    def changed(self, changes: dict[str, Any], source: object = "settings") -> Self:
        """A validated copy with some keys, at any depth, set anew."""
        return self.parse(merge(self.model_dump(), changes), source)

    @classmethod
    def parse(cls, values: Any, source: object = "settings") -> Self:
        """Validate a mapping. An error names ``source`` and every faulty key."""
        try:
            return cls.model_validate({} if values is None else values)
        except ValidationError as error:
            faults = []
            for fault in error.errors():
                cause = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
                key = ".".join(map(str, fault["loc"]))
                faults.append(f"{key}: {cause}" if key else cause)
            raise UnposedError(f"{source}: {'; '.join(faults)}") from None

    @classmethod
    def read(cls, path: Path) -> Self:
        """Validate a YAML file."""
        try:
            if path.stat().st_size > _MAX_BYTES:
                raise UnposedError(f"{path}: is past the limit of 1 MB for a settings file")
            values = yaml.load(path.read_bytes(), _StrictLoader)
        except OSError as error:
            raise UnposedError(f"{path}: {error.strerror}") from None
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            hint = "" if isinstance(error, ComposerError) else " YAML takes only plain spaces between its parts."
            raise UnposedError(f"{path}{line}: {error.problem}.{hint}") from None
        except yaml.YAMLError as error:
            raise UnposedError(f"{path}: not a YAML file in UTF-8 ({error})") from None
        return cls.parse(values, path)


def merge(base: Any, changes: Any) -> Any:
    """Nested mappings laid over one another. None changes nothing."""
    if not isinstance(base, dict) or not isinstance(changes, dict):
        return base if changes is None else changes
    return base | {key: merge(base.get(key), value) for key, value in changes.items()}
