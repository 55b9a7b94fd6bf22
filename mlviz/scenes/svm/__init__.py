"""The support vector machine, trained by SMO."""

from functools import partial

from mlviz.learn import perceptron, svm
from mlviz.scenes.svm import views
from mlviz.scenes.svm.exercises import EXERCISES
from mlviz.scenes.svm.lam import c_and_lambda
from mlviz.scenes.svm.series import suit_values
from mlviz.scenes.svm.settings import Settings
from mlviz.scenes.svm.tuning import TUNING
from mlviz.scenes.svm.widest import suit_updates, widest
from mlviz.settings.kernels import SOLVER, kernel_source, suiting
from mlviz.settings.topic import Listing, Preset, ReadyMade, Suiting, Topic, View

_CONTROLS = ("kernel", "c", "sigma", "degree")
_MORE = ("scale", "offset", "steps", "holdout", "axes")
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
            "The SVM seeks a wide margin. Only the ringed support vectors decide where it lies.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            suit=suiting(),
            source=_source,
            tuning=TUNING,
        ),
        "widest": View(
            "Widest margin",
            widest,
            "If a line separates the classes, its margin is the empty band round it. Compare them.",
            task="binary",
            controls=("lines", "c", "scale"),
            more=("steps", "updates", "holdout", "axes"),
            defaults="dataset=separable&size=30&margin=0.3&c=1000",
            suit=[*suiting("linear"), Suiting(("updates",), suit_updates)],
            source=lambda s: [SOLVER, Listing(perceptron.pla)],
            tuning=TUNING,
        ),
        "hinge": View(
            "Hinge loss",
            views.hinge,
            "The hinge loss is 0 beyond the margin. C weights the total loss against ½‖w‖².",
            task="binary",
            controls=_CONTROLS,
            more=(*_MORE, "values"),
            suit=_suit_timeline(),
            source=lambda s: [Listing(svm.hinge), *_source(s)],
            tuning=TUNING,
        ),
        "c": View(
            "Choosing C",
            ReadyMade(lambda s: ["c"], views.by_c),
            "A small C allows slack for the sake of a wide margin. A large C avoids slack instead.",
            example="Margin against slack",
            task="binary",
            controls=(*_CONTROLS, "holdout"),
            more=("scale", "offset", "steps", "axes", "values"),
            suit=_suit_timeline(),
            source=_source,
            tuning=TUNING,
        ),
        "sigma": View(
            "Choosing σ",
            ReadyMade(lambda s: ["sigma"], views.by_sigma),
            "σ is the width of the Gaussian (RBF) kernel. A larger σ gives a smoother boundary.",
            example="A smooth boundary",
            task="binary",
            controls=("sigma", "c", "holdout", "scale"),
            more=("steps", "axes", "values"),
            defaults="dataset=circles&size=100&noise=0.3&kernel=gaussian&holdout=0.5",
            suit=_suit_timeline("gaussian"),
            source=lambda s: [*kernel_source("gaussian"), SOLVER],
            tuning=TUNING,
        ),
        "lambda": View(
            "C and λ",
            c_and_lambda,
            "Weighting the slack by C, or ½‖w‖² by λ = 1/C, gives the same decision boundary.",
            task="binary",
            controls=("c", "scale"),
            more=("steps", "holdout", "axes", "values"),
            advanced=True,
            defaults="c=0.1",
            suit=_suit_timeline("linear"),
            source=lambda s: [SOLVER],
            tuning=TUNING,
        ),
        "surface": View(
            "Surface",
            views.surface,
            "The score f(x) is drawn as a height, and the decision boundary is where it is 0.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            advanced=True,
            defaults=_MOONS,
            suit=suiting(),
            source=_source,
            tuning=TUNING,
        ),
        "dual": View(
            "Dual problem (SMO)",
            views.dual,
            "SMO changes two weights α at a time. The cost is lowest where it meets its dual.",
            task="binary",
            advanced=True,
            controls=_CONTROLS,
            more=_MORE,
            suit=suiting(),
            source=_source,
            tuning=TUNING,
        ),
    },
    presets=(
        Preset(
            "Soft margin",
            "",
            "Only the ringed support vectors decide the margin. Drag one, and then any other.",
        ),
        Preset(
            "Hard margin",
            "dataset=separable&size=30&margin=0.3&c=1000",
            "With a large C no example is inside the margin, and three support vectors hold it.",
        ),
        Preset(
            "Gaussian (RBF) kernel",
            _MOONS,
            "With this kernel the decision boundary and the margin bend round the moons.",
        ),
        Preset(
            "Polynomial kernel",
            "dataset=xor&size=60&noise=0.1&kernel=polynomial&degree=2&c=10",
            "No line splits XOR, but a kernel of degree 2 holds the term x₁x₂ and makes no error.",
        ),
        Preset(
            "Outlier",
            "view=c&dataset=outlier",
            "C = 1 ignores the outlier, for a margin of 4. C = 100 gets it right, with only 0.5.",
        ),
        Preset(
            "Validation curve",
            "view=c&dataset=moons&size=100&noise=0.45&kernel=gaussian&sigma=0.5&holdout=0.5",
            "Training accuracy is highest at a large C, but validation accuracy peaks before that.",
        ),
        Preset(
            "A small σ overfits",
            "view=sigma&sigma=0.15",
            "At σ = 0.15 training accuracy is 100%, but validation accuracy is far higher at 0.5.",
        ),
        Preset(
            "Stopped before the optimum",
            f"view=dual&{_MOONS}&steps=10",
            "After ten steps no example is wrong, but the duality gap is still open.",
        ),
    ),
    exercises=EXERCISES,
)
