"""When the training error can be trusted: Hoeffding's bound, and the growth function."""

from mlviz.learn import generalization as theory
from mlviz.scenes.generalization import coins, labellings
from mlviz.scenes.generalization.exercises import EXERCISES
from mlviz.scenes.generalization.settings import Settings
from mlviz.settings.topic import Listing, Preset, Topic, View

_FLIPPING = [Listing(theory.flip_coins), Listing(theory.misleads), Listing(theory.hoeffding_bound)]
_FINDERS = {"rays": theory.by_rays, "intervals": theory.by_intervals, "lines": theory.by_lines}

TOPIC = Topic(
    "generalization",
    "When can the training error be trusted? Flip coins, and count what a model can fit.",
    Settings,
    views={
        "coin": View(
            "Hoeffding's bound",
            coins.one_coin,
            "The more flips, the more rarely the share of heads ν is far from the chance μ.",
            task=None,
            controls=("flips", "epsilon", "mu"),
            more=("experiments", "seed"),
            source=lambda s: _FLIPPING,
        ),
        "best": View(
            "The best of many",
            coins.best_coin,
            "All the coins are alike. The best is the one that happened to give the fewest heads.",
            task=None,
            controls=("coins", "flips", "epsilon"),
            more=("mu", "experiments", "seed"),
            source=lambda s: _FLIPPING,
        ),
        "growth": View(
            "Growth function",
            labellings.labellings,
            "Hypotheses that label these points alike count as one. How many labellings are there?",
            task=None,
            controls=("points", "hypotheses"),
            more=("places",),
            source=lambda s: [
                Listing(_FINDERS[s.hypotheses]),
                Listing(theory.cuts),
                Listing(theory.growth_function),
            ],
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset("A small sample", "", "With 10 flips, about one sample in nine misleads."),
        Preset(
            "A large sample",
            "flips=100",
            "With 100 flips, ν stays close to μ, and the bound is under one in 100,000.",
        ),
        Preset(
            "The bound is loose",
            "mu=0.4&epsilon=0.3",
            "The bound allows 0.33, but the true chance is under 0.02.",
        ),
        Preset(
            "Choosing afterwards",
            "view=best",
            "Of 1,000 fair coins, the “best” has the fewest heads: about 4%. It breaks the bound.",
        ),
        Preset(
            "More data pays for the choice",
            "view=best&flips=100",
            "With 100 flips, even the bound for 1,000 coins is under 1%.",
        ),
        Preset(
            "Four points are too many",
            "view=growth",
            "Lines give 14 of the 16 labellings. The two that are like XOR are impossible.",
        ),
        Preset(
            "Three points are shattered",
            "view=growth&points=3",
            "Lines give all 8 labellings of three points that are not in a line.",
        ),
        Preset(
            "Growth falls behind",
            "view=growth&points=6",
            "Lines give only 32 of the 64 labellings of six points.",
        ),
        Preset(
            "A simpler hypothesis set",
            "view=growth&hypotheses=rays",
            "A ray is positive to the right of a threshold, and gives only N + 1 labellings.",
        ),
    ),
)
