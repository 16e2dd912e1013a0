"""The types of the options' values."""

from collections.abc import Iterable, Mapping
from typing import SupportsFloat, SupportsIndex, TypeAlias

Names: TypeAlias = str | Iterable[str]

Value: TypeAlias = SupportsFloat | SupportsIndex | str | bytes
"""A constant's value: a Boolean, a number, its text as for `--spec`, or its raw bytes."""

Constants: TypeAlias = Mapping[str, Value] | Mapping[int, Value] | Mapping[str | int, Value]
"""Values of specialization constants, by name or by id."""
