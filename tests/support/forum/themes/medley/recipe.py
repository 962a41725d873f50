"""Which option is taken on each axis."""

from dataclasses import dataclass, field
from random import Random

from tests.support.forum.themes.medley import clutter, frame, lists, posts, site_axes

AXES = site_axes.AXES | frame.AXES | lists.AXES | posts.AXES | clutter.AXES
"""{axis: {option: markup or value}}. The first option is the plainest, and the default."""

# Drawn evenly, nearly every theme would drown in boxes, and one in four would have no class.
_MOSTLY_PLAIN = {"classes": 0.4} | dict.fromkeys(clutter.BOXES, 0.7)


@dataclass(frozen=True)
class Recipe:
    choices: dict[str, str] = field(default_factory=dict)
    """Only those that are not the default."""
    seed: int = 0
    """Of the forum's content."""

    @classmethod
    def parse(cls, text):
        """The reverse of `str`."""
        choices = dict(word.split("=") for word in text.split())
        seed = int(choices.pop("seed", 0))
        if unknown := [(a, o) for a, o in choices.items() if o not in AXES.get(a, ())]:
            raise ValueError(f"no such option: {unknown}")
        return cls(choices, seed)

    @classmethod
    def random(cls, seed, avoid=()):
        """`avoid` are combinations as `has` takes them."""
        rng = Random(seed)
        while True:
            drawn = {axis: _draw(axis, rng) for axis in AXES}
            recipe = cls({a: o for a, o in drawn.items() if o != _default(a)}, seed)
            if not any(map(recipe.has, avoid)):
                return recipe

    def option(self, axis):
        return self.choices.get(axis) or _default(axis)

    def __getitem__(self, axis):
        return AXES[axis][self.option(axis)]

    def has(self, combination):
        """As in `has("classes=none post=flat,definitions")`, where a comma means "or"."""
        terms = (word.split("=") for word in combination.split())
        return all(self.option(axis) in options.split(",") for axis, options in terms)

    def without(self, axes):
        return Recipe({a: o for a, o in self.choices.items() if a not in axes}, self.seed)

    def __str__(self):
        return " ".join(f"{a}={o}" for a, o in {"seed": self.seed, **self.choices}.items())


def _default(axis):
    return next(iter(AXES[axis]))


def _draw(axis, rng):
    is_plain = rng.random() < _MOSTLY_PLAIN.get(axis, 0)
    return _default(axis) if is_plain else rng.choice(list(AXES[axis]))
