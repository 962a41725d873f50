from argparse import ArgumentParser, Namespace

from forumspider.commands._base import PlainCommand
from forumspider.console.text import printable, redact
from forumspider.extras import require


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[TARGET...] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--trial",
            type=int,
            default=15,
            metavar="SECONDS",
            help="how long a new worker must last before an old one is stopped (15)",
        )

    def execute(self, args: list[str], opts: Namespace) -> None:
        require("scrapyd_client", "deploy", "scrapyd-client")
        require("filelock", "deploy")
        from forumspider.deploying.deployment import deploy

        deploy(args, opts.trial, _tell)


def _tell(target: str, words: str) -> None:
    print(printable(redact(f"{target}: {words}")), flush=True)
