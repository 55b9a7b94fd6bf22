"""The settings of a page on which a student's own work can be checked."""

from mlviz.data.limits import MOST_COLUMNS
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import choice, numbers, text

MOST_CHARACTERS = 500_000


class HomeworkSettings(PageSettings):
    history: str = text(
        "",
        "Your history",
        MOST_CHARACTERS,
        lines=True,
        help="One θ a line, from step 0, as your code prints it. A CSV file with a header will do.",
        example="0, 0\n0.4, 0.93\n0.57, 1.35",
    )
    notation: str = choice(
        "ng",
        "Notation",
        {"ng": "Ng", "lin": "Lin"},
        help="Ng's has labels of 0 and 1, and a ½ before each square. Lin's has labels of −1 and "
        "+1, and no ½.",
    )
    theta_order: tuple[int, ...] = numbers(
        (),
        "Order of your θⱼ, j =",
        0,
        MOST_COLUMNS,
        MOST_COLUMNS + 1,
        help="Such as 1, 2, 0 if the bias comes last in your history.",
        example="1, 2, 0",
    )
