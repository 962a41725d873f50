"""Heavy libraries are installed only by those who need them."""

import shlex
import sys
from importlib.util import find_spec

from forumspider.failures import BadArgument


def require(package: str, purpose: str, project: str | None = None) -> None:
    """Fails with a command that installs the package into the environment that is running."""
    if find_spec(package) is not None:
        return
    package = project or package
    raise BadArgument(f"{purpose} needs {package}: run `{install_command(package)}`.")


def install_command(*requirements: str) -> str:
    python = shlex.quote(sys.executable)
    # Environments made by uv or pipx have no pip of their own.
    install = (
        f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    )
    return f"{install} {shlex.join(requirements)}"
