"""The forms that `FORUM_STORE` takes."""

from pathlib import Path

from platformdirs import user_data_path

from forumspider.failures import BadArgument

_SQLITE = "sqlite:///"


def is_mongodb(address: str) -> bool:
    return address.lower().startswith(("mongodb://", "mongodb+srv://"))


def sqlite_path(address: str) -> Path:
    if not address:
        return user_data_path("forumspider", appauthor=False) / "forums.db"
    if address.lower().startswith(_SQLITE) and address != _SQLITE:
        return Path(address[len(_SQLITE) :]).expanduser().absolute()
    # The address is not repeated: a mistyped one may hold a password anywhere.
    raise BadArgument(
        "The store's address is not understood: write FORUM_STORE as sqlite:///relative.db, "
        "sqlite:////absolute.db or mongodb://host/database."
    )
