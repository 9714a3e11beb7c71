"""The machine that a bundle is for."""

from __future__ import annotations

import platform
import re
import sys
from importlib.metadata import Distribution
from typing import Annotated

from msgspec import Struct
from packaging import tags

from ..messages.errors import UsageError
from ..registry.options import described

_THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_CPUS = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
_NEWEST_GLIBC = 34  # Amazon Linux 2023


class NodeOptions(Struct, frozen=True, kw_only=True):
    """These options say what a bundle is built for. An executor that ships one derives its own from them."""

    node_python: Annotated[str, described("The Python of the cluster's nodes, such as 3.11.", "VERSION")] = ""
    node_cpu: Annotated[str, described("The CPU of the cluster's Linux nodes.", "x86_64|aarch64")] = ""
    pages_per_task: Annotated[int, described("Pages to a map task.", "N", gt=0)] = 2000


class Target(Struct, frozen=True):
    """A target is the Python and the CPU of a cluster's nodes."""

    python: str
    cpu: str | None  # of a Linux machine; None for this machine

    @classmethod
    def of(cls, options: NodeOptions, python: str = _THIS_PYTHON, cpu: str | None = None) -> Target:
        """The options beat the defaults."""
        python = options.node_python or python
        cpu = options.node_cpu or cpu or (platform.machine() if python != _THIS_PYTHON else None)
        if not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", python):
            raise UsageError(f"--node-python must be 3.11 or a later version, not '{python}'.")
        if cpu and cpu.lower() not in _CPUS:
            raise UsageError(f"--node-cpu must be x86_64 or aarch64, not '{cpu}'.")
        return cls(python, cpu and _CPUS[cpu.lower()])

    @property
    def interpreter(self) -> str:
        return f"python{self.python}"

    @property
    def platforms(self) -> list[str]:
        newer = [f"manylinux_2_{minor}_{self.cpu}" for minor in range(_NEWEST_GLIBC, 4, -1)]
        return [*newer, f"manylinux2014_{self.cpu}"]

    def can_run(self, installed: Distribution) -> bool:
        """Whether the copy installed here works there too."""
        built_for = re.findall(r"^Tag: (\S+)", installed.read_text("WHEEL") or "", re.MULTILINE)
        if not self.cpu or not built_for:
            return True
        version = tuple(map(int, self.python.split(".")))
        abi = f"cp{self.python.replace('.', '')}"
        usable = {
            *tags.cpython_tags(version, [abi], self.platforms),
            *tags.compatible_tags(version, abi, self.platforms),
        }
        return any(usable & tags.parse_tag(tag) for tag in built_for)
