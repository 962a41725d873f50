"""A first rate for a board with no history, from what its first page shows.

A support vector machine sorts the board into a class of change frequency. It is linear, with one
hyperplane for each border between classes, so applying it takes only its weights.
"""

from bisect import bisect_right
from functools import cache
from importlib.resources import files
from math import log, sqrt
from statistics import median
from typing import Literal

from msgspec import Struct, json

from forumspider.scheduling.units import DAY, HOUR, MINUTE

PAGE_ROWS = 25
FEW_ROWS = 10
UNKNOWN_RATE = 2 / DAY
"""For a board that shows nothing at all."""

Kind = Literal["dated", "short", "undated"]
Method = Literal["fixed", "dates", "svm"]


class FirstPage(Struct, frozen=True):
    lengths: list[int]
    """Each thread's posts, the latest thread first; 1 where the row does not say."""
    ages: list[float]
    """Seconds since each thread's last post, rising. Empty if the page shows no dates."""
    words: frozenset[str] = frozenset()

    @property
    def kind(self) -> Kind:
        if not self.ages:
            return "undated"
        return "short" if len(self.ages) < FEW_ROWS else "dated"

    @property
    def rate_from_dates(self) -> float:
        """The plain estimate: the page's threads, at their usual length, in the time they span."""
        return len(self.ages) * median(self.lengths) / max(self.ages[-1], 10 * MINUTE)

    def features(self) -> dict[str, float]:
        """Word features are named by the word, and the others begin with a #."""
        lengths, ages = self.lengths, self.ages
        features = {
            "#rows": log(len(lengths)),
            "#mean length": log(sum(lengths) / len(lengths)),
            "#median length": log(median(lengths)),
            "#unanswered": lengths.count(1) / len(lengths),
        }
        if ages:
            features["#rate from dates"] = log(self.rate_from_dates * DAY)
            for share in (0, 0.1, 0.25, 0.5, 1):
                age = ages[round(share * (len(ages) - 1))]
                features[f"#age at {share:.0%}"] = log(max(age, HOUR) / DAY)
            for days in (7, 30):
                active = bisect_right(ages, days * DAY)
                features[f"#posts of {days} days"] = log(0.5 + sum(lengths[:active]))
        return features | {word: 1 / sqrt(len(self.words)) for word in self.words}


class Classifier(Struct, forbid_unknown_fields=True):
    rates: list[float]
    """Each class's posts a day, rising."""
    intercepts: list[float]
    """For each border between two classes."""
    weights: dict[str, list[float]]
    """Each feature's weight at each border."""

    def __post_init__(self) -> None:
        sizes = {len(self.rates) - 1, len(self.intercepts), *map(len, self.weights.values())}
        if len(sizes) > 1:
            raise ValueError("its lists differ in length")

    def classify(self, page: FirstPage) -> int:
        """The class is the number of borders that the page lies above."""
        margins = list(self.intercepts)
        for name, value in page.features().items():
            for border, weight in enumerate(self.weights.get(name, ())):
                margins[border] += weight * value
        return sum(margin > 0 for margin in margins)


class ColdStart(Struct, forbid_unknown_fields=True):
    fixed_rate: float
    """Posts a day: the one guess that is best for all boards."""
    dated: Classifier
    undated: Classifier
    methods: dict[Kind, Method] = {}
    """What did best for each kind of page, on forums left out of training."""

    def rate(self, page: FirstPage) -> float:
        """Posts a second."""
        if not page.lengths:
            return self.fixed_rate / DAY
        return self.rate_by(self.methods.get(page.kind, "svm"), page)

    def rate_by(self, method: Method, page: FirstPage) -> float:
        if method == "dates" and page.ages:
            return page.rate_from_dates
        if method != "svm":
            return self.fixed_rate / DAY
        classifier = self.dated if page.ages else self.undated
        rate = classifier.rates[classifier.classify(page)] / DAY
        if page.ages and page.rate_from_dates > 4 * classifier.rates[-1] / DAY:
            return page.rate_from_dates  # Far busier than any board that it was trained on.
        return rate

    @classmethod
    def load(cls, text: bytes) -> "ColdStart":
        return json.decode(text, type=cls)

    def dump(self) -> bytes:
        return json.format(json.encode(self), indent=1) + b"\n"


@cache
def shipped() -> ColdStart:
    return ColdStart.load(files(__package__).joinpath("cold_start.json").read_bytes())
