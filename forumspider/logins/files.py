"""Reading the files that hold a login. No message quotes what they hold."""

from pathlib import Path

from forumspider.failures import BadArgument, CrawlError

MAX_CHARACTERS = 5_000_000


def refusal(what: str, name: str, fault: str) -> CrawlError:
    return BadArgument(f"The {what} file {name} {fault}.")


def read_text(what: str, name: str) -> str:
    try:
        with Path(name).open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        fault = f"cannot be read ({error.strerror}); give another, or -a {what}= to do without"
        raise refusal(what, name, fault) from None
    except UnicodeError:
        raise refusal(what, name, "is not UTF-8 text; save it as such") from None
    if len(text) > MAX_CHARACTERS:
        raise refusal(what, name, f"has over {MAX_CHARACTERS:,} characters; give the right file")
    return text
