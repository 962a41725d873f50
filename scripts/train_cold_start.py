"""Train the cold start that ships with the package: train_cold_start.py TRACE.csv ..."""

from argparse import ArgumentParser
from pathlib import Path

from forumspider.failures import CrawlError
from forumspider.simulation.retraining import file_samples, retrain

SHIPPED = Path(__file__).parents[1] / "forumspider" / "scheduling" / "cold_start.json"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="+", type=Path)
    try:
        print(retrain(file_samples(parser.parse_args().traces), SHIPPED))
    except CrawlError as error:
        parser.exit(error.outcome, f"{error}\n")


if __name__ == "__main__":
    main()
