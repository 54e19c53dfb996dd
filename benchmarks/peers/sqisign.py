"""SQIsign verification beside the crate sqisign-verify, which signs and times itself in a child process."""

import subprocess
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from isogenie.sqisign import SQIsign

from .race import Job, Runner, timed

MESSAGE = b"isogenie"


class Child:
    """The program of sqisign-verify/, which ends when its input is closed."""

    def __init__(self, level: int) -> None:
        command = [Path(sys.executable).with_name("isogenie-peer-sqisign"), str(level), MESSAGE.decode()]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.key, self.signature = (bytes.fromhex(part.decode()) for part in self.read())

    def read(self) -> list[bytes]:
        return self.process.stdout.readline().split()

    def verify(self, message: bytes) -> tuple[float, bool]:
        self.process.stdin.write(message + b"\n")
        seconds, valid = self.read()
        return float(seconds), valid == b"true"


child = cache(Child)


def ours(level: int, backend: str) -> Runner:
    scheme, key, signature = SQIsign(f"sqisign3-{level}", backend), child(level).key, child(level).signature
    if scheme.verify(key, b"another", signature):
        raise SystemExit(f"{backend} accepts a signature of another message")
    return timed(partial(scheme.verify, key, MESSAGE, signature), bool)


def theirs(level: int) -> dict[str, Runner]:
    if not child(level).verify(MESSAGE)[1]:
        raise SystemExit("sqisign-verify rejects its own signature")
    return {"sqisign-verify": partial(child(level).verify, MESSAGE)}


def jobs() -> Iterator[Job]:
    for level in 1, 3, 5:
        yield Job(f"SQIsign level {level} verification", partial(ours, level), partial(theirs, level))
