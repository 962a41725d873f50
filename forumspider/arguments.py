"""From the arguments that a user typed to those that a visit, which opens no file, is given."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

from forumspider.failures import BadArgument
from forumspider.logins.files import read_text
from forumspider.urls.passwords import split_password
from forumspider.visits.options import parse_arguments

MAX_PROFILE_CHARACTERS = 1_000_000


def for_visit(given: Mapping[str, str]) -> dict[str, str]:
    """Raises CrawlError. A visit stores its arguments, so it gets no password."""
    options = parse_arguments(given)
    arguments = {**given, "site": split_password(options.site)[0]}
    if options.profile:
        learn = options.profile.lower() == "learn"
        arguments["profile"] = "learn" if learn else _read_profile(options.profile)
    for name in ("cookies", "login"):
        if path := getattr(options, name):
            # Only the path is stored, and a later crawl may run in another folder.
            arguments[name] = str(Path(path).expanduser().absolute())
            read_text(name, arguments[name])
    if options.archive:
        arguments["archive"] = _archive_folder(options.archive)
    return arguments


def names_a_file(name: str, *endings: str) -> bool:
    """An address may be typed without its scheme, and a file's name may be mistyped."""
    if "://" in name:
        return False
    if name.startswith((".", "/", "~")) or Path(name).is_file():
        return True
    head, slash, _ = name.partition("/")
    begins_with_host = slash and ("." in head or ":" in head or head == "localhost")
    return name.lower().endswith(endings) and not begins_with_host


def _archive_folder(name: str) -> str:
    """Made at once, so that no crawl is begun in vain."""
    if "://" in name:
        raise BadArgument("archive takes a local folder, not an address.")
    try:
        folder = Path(name).expanduser().resolve()
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        problem = f"The archive {name} cannot be written ({cause}); give another folder."
        raise BadArgument(problem) from error
    return str(folder)


def _read_profile(name: str) -> str:
    try:
        with Path(name).expanduser().open(encoding="utf-8-sig") as file:
            text = file.read(MAX_PROFILE_CHARACTERS + 1)
    except OSError as error:
        fault = f"cannot be read ({error.strerror}); give a profile file, or profile=learn"
    except UnicodeError:
        fault = "is not UTF-8 text; save it as such"
    else:
        if len(text) > MAX_PROFILE_CHARACTERS:
            fault = f"has over {MAX_PROFILE_CHARACTERS:,} characters, too many for a profile"
        elif not text.strip():
            fault = "is empty; give a profile file, or profile=learn"
        else:
            return text
    raise BadArgument(f"The profile {name} {fault}.")
