"""A second process for long sums, which would otherwise hold the GIL against every channel.

It is a plain subprocess, because `multiprocessing` either forks a threaded process or imports the host's
main script again.
"""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar, cast

from bot.dice import DiceError
from bot.engine.refusals import Refusal

log = logging.getLogger(__name__)

MAX_JOBS = 8
# Seconds from the start of its latest job until the process is ended, be it idle or stuck.
LIFETIME = 120.0
_NICENESS = 5

T = TypeVar("T")


class Worker:
    """Runs picklable jobs one at a time, in a process that exists only while it is in use."""

    def __init__(self) -> None:
        # Its one thread waits on the pipes, and its queue is the queue of jobs.
        self._courier = ThreadPoolExecutor(1, "worker")
        self._members: set[int] = set()
        self._process: subprocess.Popen[bytes] | None = None
        self._expiry: threading.Timer | None = None

    async def run(self, member: int, job: Callable[[], T]) -> T:
        """Give a job's result or raise its refusal, unless the member or the queue is busy."""
        if member in self._members:
            raise Refusal("I am still working out your last one. Ask again once it has arrived.")
        if len(self._members) >= MAX_JOBS:
            raise Refusal(f"I already have {MAX_JOBS} of these to work out. Try again in a moment.")
        self._members.add(member)
        try:
            loop = asyncio.get_running_loop()
            result, refusal = await loop.run_in_executor(self._courier, self._exchange, job)
        finally:
            self._members.remove(member)
        if refusal:
            raise Refusal(refusal)
        return cast("T", result)

    async def close(self) -> None:
        """Drop the queue and end the process."""
        await asyncio.to_thread(self._shut_down)

    def _shut_down(self) -> None:
        self._courier.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.kill()
        self._courier.shutdown()
        self._reprieve()
        self._end()

    def _exchange(self, job: Callable[[], object]) -> tuple[Any, str]:
        self._reprieve()
        if self._process is None or self._process.poll() is not None:
            self._end()
            self._process = _start()
        process = self._process
        assert process.stdin is not None
        assert process.stdout is not None
        self._expiry = threading.Timer(LIFETIME, _kill, [process])
        self._expiry.daemon = True
        self._expiry.start()
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            return cast("tuple[Any, str]", pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            self._end()
            log.warning("The worker process ended during a job, with status %s", process.returncode)
            return None, "I could not finish working that out, and nothing has changed. Please try again."

    def _reprieve(self) -> None:
        """Call off the expiry, or see it through if it has begun."""
        if self._expiry:
            self._expiry.cancel()
            self._expiry.join()

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            # Leaving the block closes the pipes, which fails if part of a job is still unsent.
            with suppress(OSError), process:
                _kill(process)


def _start() -> subprocess.Popen[bytes]:
    """Start a process that imports what this one does, out of reach of the terminal's Ctrl+C."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,
    )


def _kill(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


def _serve() -> None:
    """Do jobs until the bot closes the pipe, as it does by exiting."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    with suppress(EOFError, BrokenPipeError):
        while True:
            try:
                reply = pickle.load(sys.stdin.buffer)(), ""
            except (Refusal, DiceError) as refusal:
                reply = None, str(refusal)
            pickle.dump(reply, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
