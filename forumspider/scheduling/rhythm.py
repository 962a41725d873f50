"""At which hours and on which days a forum posts, learned from its posts."""

from msgspec import Struct, field

from forumspider.scheduling.units import DAY, HOUR

WEEK_HOURS = 7 * 24
REMEMBERED_POSTS = 4000
REMEMBERED_HOURS = 10 * WEEK_HOURS
"""Past both, old counts fade, so that the rhythm follows summer time and a changing membership."""
HOUR_PRIOR, DAY_PRIOR = (6.0, 1.0), (60.0, 24.0)
"""Imagined posts and hours at the mean rate, so that a few posts make no time look dead."""


class Cycle(Struct, array_like=True):
    """For each part of a day or a week: the posts seen in it, and for how many hours."""

    posts: list[float]
    hours: list[float]

    @classmethod
    def of(cls, parts: int) -> "Cycle":
        return cls([0.0] * parts, [0.0] * parts)

    def fade(self) -> None:
        self.posts = [round(count * 0.9, 2) for count in self.posts]
        self.hours = [round(count * 0.9, 2) for count in self.hours]

    def absorb(self, other: "Cycle", ahead: int) -> None:
        size = len(self.posts)
        for part in range(size):
            self.posts[part] += other.posts[(part + ahead) % size]
            self.hours[part] += other.hours[(part + ahead) % size]

    def factors(self, prior: tuple[float, float]) -> list[float]:
        """Each part's rate against the mean."""
        if not any(self.posts) or not any(self.hours):
            return [1.0] * len(self.posts)
        mean = sum(self.posts) / sum(self.hours)
        imagined = prior[0] + prior[1] * mean
        return [
            (posts + imagined) / (hours * mean + imagined)
            for posts, hours in zip(self.posts, self.hours, strict=True)
        ]


class Rhythm(Struct, array_like=True):
    counted_to: int
    """The hour since the epoch up to which time has been counted."""
    day: Cycle = field(default_factory=lambda: Cycle.of(24))
    week: Cycle = field(default_factory=lambda: Cycle.of(7))

    @classmethod
    def beginning(cls, now: float) -> "Rhythm":
        return cls(int(now // HOUR))

    def add(self, posted_at: float) -> None:
        self.day.posts[int(posted_at // HOUR) % 24] += 1
        self.week.posts[int(posted_at // DAY) % 7] += 1

    def advance(self, now: float) -> None:
        """Count the hours that have passed, so that a time not yet watched is not called quiet."""
        end = int(now // HOUR) + 1
        for hour in range(max(self.counted_to, end - 2 * REMEMBERED_HOURS), end):
            self.day.hours[hour % 24] += 1
            self.week.hours[hour // 24 % 7] += 1
        self.counted_to = max(self.counted_to, end)
        if sum(self.week.posts) > REMEMBERED_POSTS and sum(self.week.hours) > REMEMBERED_HOURS:
            self.day.fade()
            self.week.fade()

    def absorb(self, other: "Rhythm", ahead: int = 0) -> None:
        """Take in a rhythm that was counted on a clock `ahead` hours ahead of ours."""
        self.day.absorb(other.day, ahead)
        self.week.absorb(other.week, 0)

    def factors(self) -> list[float]:
        """Each hour's rate against the mean. Look up `int(time // HOUR) % WEEK_HOURS`."""
        raw = self.day.factors(HOUR_PRIOR)
        hours = [(raw[hour - 1] + 2 * raw[hour] + raw[(hour + 1) % 24]) / 4 for hour in range(24)]
        return [day * hour for day in self.week.factors(DAY_PRIOR) for hour in hours]
