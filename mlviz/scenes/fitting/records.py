"""The limit on a run that keeps its parameters at every step."""

from mlviz.errors import refuse_over

MOST_RECORDED = 4e6  # steps × parameters


def refuse_long_record(steps: int, width: int) -> None:
    refuse_over(steps * width, MOST_RECORDED, "steps × parameters", "Take fewer steps.")
