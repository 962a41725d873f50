"""The `forumspider` command: Scrapy's, with this project's settings, from any folder."""

import os
import sys


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "forumspider.settings"
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        print(_usage())
    elif sys.argv[1:] == ["--version"]:
        from forumspider import __version__

        print(f"forumspider {__version__}")
    else:
        from scrapy.cmdline import execute

        execute()


def _usage() -> str:
    from scrapy.utils.misc import walk_modules_iter

    commands = {
        module.__name__.rpartition(".")[2]: module.Command().short_desc()
        for module in walk_modules_iter("forumspider.commands")
        if hasattr(module, "Command")
    }
    return "\n".join(
        [
            "Usage: forumspider COMMAND [options]",
            "",
            *(f"  {name:<10}{description}" for name, description in commands.items()),
            "",
            "To begin: forumspider crawl board_forum -a site=URL",
            "For a command's options: forumspider COMMAND -h",
        ]
    )
