"""The egg, built by scrapyd-client and named after its content."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from forumspider.failures import BadArgument
from forumspider.visits.ids import digest


@dataclass(frozen=True)
class Egg:
    content: bytes
    digest: str
    """The same for every build of the same code."""


def build_egg(checkout: Path, folder: Path) -> Egg:
    if not (checkout / "setup.py").exists():
        message = f"{checkout} has no setup.py: run deploy in a checkout of forumspider."
        raise BadArgument(message)
    path = folder / "project.egg"
    command = [sys.executable, "-m", "scrapyd_client.deploy", "--build-egg", str(path)]
    if subprocess.run(command, cwd=checkout, capture_output=True).returncode:
        message = "The egg cannot be built: `scrapyd-deploy -d --build-egg x.egg` shows why."
        raise BadArgument(message)
    with ZipFile(path) as egg:
        # Bytecode holds the time of the build, and SOURCES.txt whatever lies in the checkout.
        files = [
            one for one in egg.infolist() if not one.filename.endswith((".pyc", "SOURCES.txt"))
        ]
    return Egg(path.read_bytes(), digest(*sorted((one.filename, one.CRC) for one in files)))
