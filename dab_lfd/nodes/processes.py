"""Nodes as processes: what to run, and a group of them that starts and ends as one."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from dab_lfd.errors import SetupError

PARENT = "DAB_LFD_PARENT"
"""In a node's environment: the process without which the node ends."""
OUTLIVES = "DAB_LFD_OUTLIVES"
"""In a node's environment: another node, whose end this one awaits."""
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
PATIENCE = 5.0
"""s that a node may take to wind down."""


@dataclass(frozen=True)
class Program:
    """The node in `dab_lfd.nodes.<name>`, with its parameters."""

    name: str
    parameters: Mapping[str, str | bool | int | float] = field(default_factory=dict)
    outlives: str = ""
    parameter_file: Path | None = None

    @property
    def command(self) -> list[str]:
        """What to run. ROS reads a value as YAML, so JSON keeps a path called `no` a text."""
        # -P: a folder called dab_lfd in the working directory must not hide the installed one.
        command = [sys.executable, "-P", "-m", f"dab_lfd.nodes.{self.name}", "--ros-args"]
        if self.parameter_file:
            command += ["--params-file", str(self.parameter_file)]
        for name, value in self.parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        return command

    def environment(self, base: Mapping[str, str]) -> dict[str, str]:
        """`base`, and what ties the node's life to the calling process."""
        tidy = {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {message}", "PYTHONUNBUFFERED": "1"}
        return {**tidy, **base, PARENT: str(os.getpid()), OUTLIVES: self.outlives}


class Processes:
    """Runs programs for the length of a `with` block."""

    def __init__(self, programs: Sequence[Program], environment: Mapping[str, str]) -> None:
        self._programs, self._environment = programs, environment
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        try:
            for program in self._programs:
                self.running[program.name] = subprocess.Popen(
                    program.command,
                    env=program.environment(self._environment),
                    stdin=subprocess.DEVNULL,
                    # Whatever hits our process group, the nodes live to end in good order.
                    # Only the one that reads the terminal has to stay in it.
                    process_group=None if program.name == "keyboard" else 0,
                )
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.running.values():
            process.terminate()
        deadline = time.monotonic() + 3 * PATIENCE
        for process in self.running.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(deadline - time.monotonic())
            process.kill()
            process.wait()

    def check(self) -> bool:
        """Whether all still run. Raises if one has failed."""
        for name, process in self.running.items():
            if code := process.poll():
                how = f"was killed by signal {-code}" if code < 0 else "failed, as it says above"
                raise SetupError(f"The {name} node {how}. The other nodes were stopped.")
        return all(process.returncode is None for process in self.running.values())

    def wait(self) -> None:
        """Return when one node ends."""
        while self.check():
            time.sleep(0.05)
