"""The settings of the svm page."""

from mlviz.models.svm import SVM
from mlviz.settings.along import axes_setting
from mlviz.settings.controls import by_ratio, integer
from mlviz.settings.kernels import KernelSettings


class Settings(KernelSettings):
    """The settings of the svm page."""

    steps: int = integer(
        SVM.steps,
        "Most steps",
        1,
        SVM.steps,
        by_ratio(1, SVM.steps, (1, 2, 5)),
        help="The solver stops here even if it has not converged.",
    )
    lines: int = integer(
        5, "Perceptron lines", 1, 8, help="Each corrects its mistakes in another order."
    )
    updates: int = integer(
        1000,
        "Perceptron updates",
        1,
        10_000,
        by_ratio(1, 10_000, (1, 2, 5)),
        help="The most for each line. One that has not halted by then keeps its best weights.",
    )
    values: int = integer(
        16,
        "Values tried",
        2,
        16,
        help="The most on the timeline, beside the one that is set.",
        when=lambda s: not (s.first_range and s.view in ("c", "sigma")),
    )
    axes: str = axes_setting()

    def uses_sigma(self) -> bool:
        """Say whether σ shapes the picture."""
        return self.kernel == "gaussian" or self.view == "sigma"
