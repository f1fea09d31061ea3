"""What the checks of a bundle conclude."""

from dataclasses import dataclass
from enum import Enum

from gentune.errors import ToolError


class Unavailable(Exception):
    """Why a check cannot be made here. That is no finding."""


class Check(Enum):
    ANSWERS = "known answers"
    SECRETS = "branches and addresses"
    DIVISIONS = "divisions"
    STACK = "stack"


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "failed"
    MISSED = "missed"  # it should have run, and did not
    LEFT_OUT = "left out"  # it was skipped by name, or cannot apply on this machine


@dataclass(frozen=True)
class Verdict:
    check: Check
    outcome: Outcome
    kernel: str = ""  # empty if it concerns them all
    tool: str = ""
    architectures: tuple[str, ...] = ()
    reason: str = ""  # why it did not pass, or why a better tool was not used
    evidence: str = ""

    @property
    def error(self) -> ToolError:
        return ToolError(self.reason, self.evidence)
