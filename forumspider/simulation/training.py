"""Trains the cold start, and measures it on forums that were left out."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple, get_args

from msgspec.structs import replace

from forumspider.extras import require
from forumspider.failures import BadArgument
from forumspider.scheduling.cold_start import Classifier, ColdStart, FirstPage, Kind, Method
from forumspider.scheduling.units import DAY
from forumspider.simulation.first_pages import OUTLOOK, Sample

BORDERS = (0.1, 0.3, 1, 3, 10, 30, 100, 300)
"""Between the classes, in posts a day."""
SMALLEST_CLASS = 10
SLOWEST = 0.25 * DAY / OUTLOOK
"""Stands for a rate too low to have shown in the outlook."""
VOCABULARY = 2000
FOLDS = 5
METHODS: tuple[Method, ...] = get_args(Method)


class Score(NamedTuple):
    left_out: str
    kind: Kind
    pages: int
    excess: dict[Method, float]
    """Delay and requests together, beyond what the true rate would have cost: 0.1 is 10% more."""


def train(samples: Sequence[Sample]) -> tuple[ColdStart, list[Score]]:
    """The model uses, for each kind of page, the method that did best on what was left out."""
    scores = [
        score
        for name, held in _folds(samples).items()
        for score in _measure(name, _fit([s for s in samples if s[:2] not in held]), samples, held)
    ]
    model = _fit(samples)
    for kind in dict.fromkeys(score.kind for score in scores):
        alike = [score for score in scores if score.kind == kind]
        model.methods[kind] = min(
            alike[0].excess, key=lambda method: sum(s.excess[method] * s.pages for s in alike)
        )
    return model, scores


def _folds(samples: Sequence[Sample]) -> dict[str, set[tuple[str, str]]]:
    """Whole forums are left out in turn or, where there is only one, its boards."""
    boards = sorted({(sample.forum, sample.board) for sample in samples})
    if len(boards) < 2:
        raise BadArgument(
            "Training needs two boards or more with at least three weeks of dated posts: "
            "crawl more first."
        )
    forums = defaultdict(set)
    for board in boards:
        forums[board[0]].add(board)
    if 1 < len(forums) <= FOLDS:
        return forums
    unit = "forums" if len(forums) > 1 else "boards"
    groups = list(forums.values()) if len(forums) > 1 else [{board} for board in boards]
    return {
        f"{unit}, part {fold + 1}": set().union(*groups[fold::FOLDS])
        for fold in range(min(FOLDS, len(groups)))
    }


def _undated(page: FirstPage) -> FirstPage:
    return replace(page, ages=[])


def _measure(
    name: str, model: ColdStart, samples: Sequence[Sample], held: set[tuple[str, str]]
) -> list[Score]:
    kinds: dict[Kind, list[tuple[FirstPage, float]]] = {kind: [] for kind in get_args(Kind)}
    for sample in samples:
        if sample[:2] in held:
            for page in (sample.page, _undated(sample.page)):
                kinds[page.kind].append((page, max(sample.rate, SLOWEST) / DAY))
    return [
        Score(name, kind, len(cases), {m: _excess(model, m, cases) for m in _methods_for(kind)})
        for kind, cases in kinds.items()
        if cases
    ]


def _methods_for(kind: Kind) -> list[Method]:
    return [method for method in METHODS if (kind, method) != ("undated", "dates")]


def _excess(model: ColdStart, method: Method, cases: list[tuple[FirstPage, float]]) -> float:
    """Polling at √guess costs √guess in requests and rate/√guess in delay, at best 2√rate."""
    paces = [(sqrt(model.rate_by(method, page)), rate) for page, rate in cases]
    cost = sum(pace + rate / pace for pace, rate in paces)
    return cost / sum(2 * sqrt(rate) for _, rate in cases) - 1


def _fit(samples: Sequence[Sample]) -> ColdStart:
    rates = [max(sample.rate, SLOWEST) for sample in samples]
    vocabulary = _vocabulary(samples)
    return ColdStart(
        fixed_rate=round(fmean(rates), 3),
        dated=_classifier([s.page for s in samples], rates, vocabulary),
        undated=_classifier([_undated(s.page) for s in samples], rates, vocabulary),
    )


def _vocabulary(samples: Sequence[Sample]) -> frozenset[str]:
    """The words seen on the most boards. One that a single board uses says nothing of others."""
    boards = defaultdict[tuple[str, str], set[str]](set)
    for sample in samples:
        boards[sample[:2]] |= sample.page.words
    counts = Counter(word for words in boards.values() for word in sorted(words))
    return frozenset(word for word, count in counts.most_common(VOCABULARY) if count > 1)


def _borders(rates: list[float]) -> list[float]:
    """Those with enough samples on both sides; a thin class joins its neighbour."""
    borders = [0.0]
    for border in BORDERS:
        below = sum(borders[-1] <= rate < border for rate in rates)
        if min(below, sum(rate >= border for rate in rates)) >= SMALLEST_CLASS:
            borders.append(border)
    return borders[1:]


def _classifier(
    pages: list[FirstPage], rates: list[float], vocabulary: frozenset[str]
) -> Classifier:
    require("sklearn", "Training", project="scikit-learn")
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import LinearSVC

    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(
        {k: value for k, value in page.features().items() if k[0] == "#" or k in vocabulary}
        for page in pages
    )
    # liblinear takes only 32-bit indices.
    table.indices, table.indptr = table.indices.astype("int32"), table.indptr.astype("int32")
    borders = _borders(rates)
    # A mistake on a busy board costs more, as its weight in the schedule is greater.
    costs = [sqrt(rate) for rate in rates]
    machines = [
        LinearSVC(C=0.3, dual=False).fit(table, [rate >= border for rate in rates], costs)
        for border in borders
    ]
    classes = defaultdict(list)
    for rate in rates:
        classes[bisect_right(borders, rate)].append(rate)
    return Classifier(
        rates=[round(fmean(classes[number]), 3) for number in sorted(classes)],
        intercepts=[round(float(machine.intercept_[0]), 4) for machine in machines],
        weights={
            name: [round(float(machine.coef_[0][column]), 4) for machine in machines]
            for column, name in enumerate(vectorizer.feature_names_)
        },
    )
