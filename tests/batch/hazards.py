"""A converter that misbehaves as a document's text tells it to. Workers import this module."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

from kgx.read import pulse


def converter(profile):
    def convert(extraction):
        verb, _, argument = extraction.document.text.strip().partition(" ")
        if verb.startswith("!"):
            globals()[verb[1:]](argument)
        return extraction.document.id, os.getpid()

    return convert


def crash(_):
    ctypes.string_at(0)


def leave(_):
    sys.exit(3)


def fail(_):
    raise ZeroDivisionError("a bug")


def swell(_):
    hoard = []
    while len(hoard) < 200:
        hoard.append(b"x" * 10_000_000)
        time.sleep(0.01)


def hang(note):
    """With a child, and without letting another thread run. The note gets both their ids."""
    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    Path(f"{note}.part").write_text(f"{os.getpid()} {helper.pid}")
    Path(f"{note}.part").rename(note)
    re.match("(a+)+b", "a" * 60)


def plod(_):
    for _ in range(30):
        time.sleep(0.05)
        pulse.beat()


def chatter(_):
    os.write(1, b"noise\n")


def _first_time(note):
    first = not Path(note).exists()
    Path(note).touch()
    return first


def killed_once(note):
    if _first_time(note):
        os.kill(os.getpid(), signal.SIGKILL)


def stopped_once(note):
    if _first_time(note):
        os.kill(os.getpid(), signal.SIGSTOP)


def kill_host(_):
    """On a cluster, the parent is the Dask worker that the test started."""
    assert "worker" in psutil.Process().parent().cmdline()
    psutil.Process().parent().kill()
    time.sleep(60)


def kill_host_once(note):
    if _first_time(note):
        kill_host(note)
