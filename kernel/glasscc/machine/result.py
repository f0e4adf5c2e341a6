"""What a finished run leaves behind."""

from dataclasses import dataclass, field

from glasscc.diagnostics import Diagnostic


@dataclass(frozen=True)
class Result:
    stdout: str
    exit_code: int  # 0 to 255
    instructions: int  # real ones: a pseudo-instruction counts as what it became
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False, repr=False)
