"""Errors and warnings. The native module makes these objects."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning, with the fields of the command's `--message-format json`.

    The fields hold an input's text as it is. `str()` escapes control characters.
    """

    code: str
    """A stable name for the kind of problem, such as "undefined-symbol"."""
    message: str
    severity: Literal["error", "warning"] = "error"
    notes: tuple[str, ...] = ()
    help: str | None = None
    """What to try, in terms of Python's arguments."""
    files: tuple[str, ...] = ()
    symbol: str | None = None
    warning: str | None = None
    """For a warning, also one that was made fatal, its name for the argument `no_warn`."""
    rule: str | None = None
    """For an invalid module, the stable name of the rule that it breaks."""
    vuid: str | None = None
    """Vulkan's name for that rule, if it has one."""

    def __str__(self) -> str:
        name = f" [{self.warning}]" if self.warning else ""
        lines = [self.message + name, *self.notes, *([f"help: {self.help}"] if self.help else [])]
        return "\n  ".join(map(_printable, lines))


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class Error(Exception):
    """A call has failed. `diagnostics` has every error, and the warnings beside them."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(
            str(one) if one.severity == "error" else f"warning: {one}" for one in self.diagnostics
        )


class SpvldWarning(UserWarning):
    """The category of spvld's warnings. `diagnostic` has the details."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def warn(diagnostics: Iterable[Diagnostic]) -> None:
    """Each warning names the line that called the caller."""
    for diagnostic in diagnostics:
        warnings.warn(SpvldWarning(diagnostic), stacklevel=3)
