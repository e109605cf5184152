"""Programs that Collex keeps running."""

import ctypes
import fcntl
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from collex_site.servers.locks import open_lock, try_lock, wait_until

GRACE = 5  # Seconds between asking a program to stop and killing it.
LONGEST_PAUSE = 30  # Seconds between starts of a program that keeps failing.
PR_SET_PDEATHSIG = 1


@dataclass
class Child:
    """A program in a process group of its own, so that it can be ended with all that it started."""

    name: str
    command: list[str]
    folder: Path | None = None
    environment: dict[str, str] = field(default_factory=dict)
    descriptors: tuple[int, ...] = ()
    niceness: int = 0
    stop_signal: signal.Signals = signal.SIGTERM
    lock: str | None = None  # Through this lock, a later start finds the program if it was left behind.

    _process: subprocess.Popen[bytes] | None = None
    _started: float = 0
    _pause: float = 0

    def start(self) -> None:
        locks = [claim(self.lock)] if self.lock else []
        try:
            self._process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=os.environ | self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,  # Only greetings; trouble goes to standard error.
                pass_fds=(*self.descriptors, *locks),
                process_group=0,
                preexec_fn=lambda: self._prepare(locks),
            )
        finally:
            for lock in locks:
                os.close(lock)
        self._started = time.monotonic()

    def _prepare(self, locks: list[int]) -> None:
        os.nice(self.niceness)
        # Until the program has its own handler, the signal must end it, and leave no core dump.
        signal.signal(self.stop_signal, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for lock in locks:
            with suppress(OSError):  # A full disk must not keep the program from starting.
                os.pwrite(lock, b"%d" % os.getpid(), 0)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

    def is_running(self) -> bool:
        if self._process and self._process.poll() is not None:
            self.kill()  # The rest of its group.
        return self._process is not None

    def revive(self) -> bool:
        """Starts the program again if it has ended, and says whether it did."""
        age = time.monotonic() - self._started
        if self.is_running() or age < self._pause:
            return False
        self._pause = 0 if age > 2 * LONGEST_PAUSE else min(2 * self._pause + 1, LONGEST_PAUSE)
        self.start()
        return True

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.send_signal(self.stop_signal)

    def kill(self) -> None:
        if self._process:
            _kill_group(self._process.pid)
            self._process.wait()
            self._process = None


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def claim(name: str) -> int:
    """Takes a program's lock, after ending any process group that was left behind with it."""
    lock = open_lock(name)
    if not try_lock(lock):
        if (group := os.pread(lock, 20, 0)).isdigit():
            _kill_group(int(group))
        fcntl.flock(lock, fcntl.LOCK_EX)
    os.ftruncate(lock, 0)
    return lock


def stop(children: Sequence[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    wait_until(lambda: not any(child.is_running() for child in children), GRACE)
    for child in children:
        child.kill()
