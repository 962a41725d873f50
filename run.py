#!/usr/bin/env python3
"""Set up ./.venv if need be, then run forumspider or its tests in it.

python3 run.py crawl board_forum -a site=URL    any forumspider command
python3 run.py test [PYTEST OPTIONS]            the tests
python3 run.py check                            ruff, mypy and the import rules
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports", "--no-logo"])


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("forumspider needs Python 3.11 or later.")
    command = arguments[0] if arguments else None
    set_up(dev=command in ("test", "check"))
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    if command == "check":
        return max([subprocess.call([BIN / tool, *words], cwd=ROOT) for tool, *words in CHECKS])
    if command == "test":
        os.chdir(ROOT)
        step(PYTHON, "-m", "tests.support.chromium")
        return become(["pytest", "-n", "2", *arguments[1:]])
    return become(["forumspider", *arguments])


def set_up(*, dev: bool) -> None:
    """Installs only when the list of dependencies has changed, or the folder has moved."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt"))
    digest = hashlib.sha256(os.fsencode(ROOT) + lists).hexdigest()
    stamp = VENV / "installed"
    wanted = f"{digest} dev" if dev else digest
    if PYTHON.exists() and stamp.exists() and stamp.read_text().startswith(wanted):
        return
    print(f"Setting up {VENV}, which takes a minute or two.", file=sys.stderr, flush=True)
    if not PYTHON.exists():
        step(sys.executable, "-m", "venv", "--without-pip", VENV)
    step(
        *pip(), "install", "--quiet", "--disable-pip-version-check", "-e", ".[dev]" if dev else "."
    )
    step(PYTHON, "-m", "compileall", "-q", "forumspider")
    stamp.write_text(wanted)


def pip() -> list[str | Path]:
    """Debian's Python comes without ensurepip; there the system's pip installs into the venv."""
    for module in (["pip", "--version"], ["ensurepip", "--default-pip"]):
        if subprocess.run([PYTHON, "-m", *module], capture_output=True).returncode == 0:
            return [PYTHON, "-m", "pip"]
    return [sys.executable, "-m", "pip", "--python", PYTHON]


def step(*command: str | Path) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The set-up failed: mend the cause that is shown above, and run this again.")


def become(module: list[str]) -> int:
    """Replaces this process, so that signals and the exit code are the command's own."""
    command = [str(PYTHON), "-P", "-m", *module]
    if os.name == "nt":
        return subprocess.call(command)
    return os.execv(PYTHON, command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
