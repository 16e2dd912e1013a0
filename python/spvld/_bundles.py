"""Bundles: many modules in one small file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from . import _native
from ._inputs import Source, read


class Bundle(Mapping[str, bytes]):
    """A bundle, as a mapping from names to modules. A module is decoded when it is asked for."""

    def __init__(self, source: Source) -> None:
        self._opened = _native.Bundle(*read(source, "the input"))
        self._positions = {name: position for position, name in enumerate(self._opened.names())}

    def __getitem__(self, name: str) -> bytes:
        return self._opened.decode(self._positions[name])

    def __contains__(self, name: object) -> bool:
        return name in self._positions

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)

    def __repr__(self) -> str:
        return f"<spvld.Bundle of {len(self)} modules>"


def bundle(modules: Mapping[str, Source], *, threads: int | None = None) -> bytes:
    """The bytes of a bundle of these modules, as `spvld bundle` writes it.

    A name is a relative path with `/` between its parts. `threads` defaults to one for each core,
    and changes no byte.
    """
    named = [(name, read(source, f"modules[{name!r}]")[1]) for name, source in modules.items()]
    return _native.write_bundle(named, threads or os.cpu_count() or 1)
