"""The support vector machine, trained by SMO."""

from functools import partial

from mlviz.learn import perceptron, svm
from mlviz.scenes.svm import views
from mlviz.scenes.svm.exercises import EXERCISES
from mlviz.scenes.svm.lam import c_and_lambda
from mlviz.scenes.svm.series import suit_values
from mlviz.scenes.svm.settings import Settings
from mlviz.scenes.svm.widest import suit_updates, widest
from mlviz.settings.kernels import SOLVER, kernel_source, suiting
from mlviz.settings.topic import Listing, Preset, Suiting, Topic, View

_CONTROLS = ("kernel", "c", "sigma", "degree", "scale")
_MORE = ("offset", "steps", "holdout", "axes")
_MOONS = "dataset=moons&size=60&noise=0.25&kernel=gaussian&sigma=0.7&c=10"


def _source(s: Settings) -> list[Listing]:
    return [SOLVER, *kernel_source(s.kernel)]


def _suit_timeline(kernel: str = "") -> list[Suiting[Settings]]:
    return [*suiting(kernel), Suiting(("values",), partial(suit_values, kernel=kernel))]


TOPIC = Topic(
    "svm",
    "The widest margin between two classes, held up by a few support vectors.",
    Settings,
    defaults="dataset=blobs&size=60&noise=0.35",
    views={
        "training": View(
            "Margin",
            views.training,
            "The SVM seeks a wide margin. Only the ringed points decide where it lies.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            suit=suiting(),
            source=_source,
        ),
        "widest": View(
            "Widest",
            widest,
            "Many lines fit the same points. Compare the empty band that each leaves round itself.",
            task="binary",
            controls=("lines", "c", "scale"),
            more=("steps", "updates", "holdout", "axes"),
            defaults="dataset=separable&size=30&margin=0.3&c=1000",
            suit=[*suiting("linear"), Suiting(("updates",), suit_updates)],
            source=lambda s: [SOLVER, Listing(perceptron.pla)],
        ),
        "hinge": View(
            "Hinge",
            views.hinge,
            "Beyond the margin a point costs nothing. C sets the price of the rest against ½‖w‖².",
            task="binary",
            controls=_CONTROLS,
            more=(*_MORE, "values"),
            suit=_suit_timeline(),
            source=lambda s: [Listing(svm.hinge), *_source(s)],
        ),
        "c": View(
            "Over C",
            views.by_c,
            "A small C buys a wide margin with slack; a large C narrows it to please every point.",
            task="binary",
            controls=_CONTROLS,
            more=(*_MORE, "values"),
            suit=_suit_timeline(),
            source=_source,
        ),
        "lambda": View(
            "C and λ",
            c_and_lambda,
            "A price C on slack, or a price λ = 1/C on the weights: both give the same line.",
            task="binary",
            controls=("c", "scale"),
            more=("steps", "holdout", "axes", "values"),
            defaults="c=0.1",
            suit=_suit_timeline("linear"),
            source=lambda s: [SOLVER],
        ),
        "sigma": View(
            "Over σ",
            views.by_sigma,
            "With a narrow Gaussian kernel each point is an island; a wide one is nearly a line.",
            task="binary",
            controls=("sigma", "c", "holdout", "scale"),
            more=("steps", "axes", "values"),
            defaults="dataset=circles&size=100&noise=0.3&kernel=gaussian&holdout=0.5",
            suit=_suit_timeline("gaussian"),
            source=lambda s: [*kernel_source("gaussian"), SOLVER],
        ),
        "surface": View(
            "Surface",
            views.surface,
            "The score f(x) as a height: the boundary is its shoreline. Drag to turn it.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            defaults=_MOONS,
            suit=suiting(),
            source=_source,
        ),
        "dual": View(
            "Solver",
            views.dual,
            "SMO changes two weights at a time. When the cost meets its dual, nothing is better.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            suit=suiting(),
            source=_source,
        ),
    },
    presets=(
        Preset(
            "Soft margin",
            "",
            "Only the ringed points decide the margin. Drag one, and then any other.",
        ),
        Preset(
            "Hard margin",
            "dataset=separable&size=30&margin=0.3&c=1000",
            "With a large C no point is inside the margin, and three support vectors hold it up.",
        ),
        Preset(
            "Outlier",
            "view=c&dataset=outlier",
            "C = 1 ignores the outlier, at width 4; C = 100 obeys it, at width 0.5. Drag it.",
        ),
        Preset(
            "Gaussian",
            _MOONS,
            "The same solver, another kernel: the boundary and margins bend round the moons.",
        ),
        Preset(
            "Polynomial",
            "dataset=xor&size=60&noise=0.1&kernel=polynomial&degree=2&c=10",
            "No line splits XOR, but a kernel of degree 2 holds the term x₁x₂ and makes no error.",
        ),
        Preset(
            "Memorising",
            "view=sigma&sigma=0.15",
            "At σ = 0.15 every training point is right, but held-out ones do far better at 0.5.",
        ),
        Preset(
            "Cut short",
            f"view=dual&{_MOONS}&steps=10",
            "After ten steps no point is wrong, but the open gap shows this is not the optimum.",
        ),
    ),
    exercises=EXERCISES,
)
