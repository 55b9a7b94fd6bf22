"""The questions that are asked when a verdict depends on something that was not stated."""

from typing import Any

from mlviz.homework.marking import Changes, Question
from mlviz.words import say, sentences
from mlviz.words.numbers import theta_name


def about_settings(changes: Changes) -> Question:
    """Ask whether the work was done with these settings, under which it is not wrong."""
    name = next(iter(changes))
    if list(changes) == ["theta_order"]:
        return _about_order(changes[name])
    if list(changes) == ["notation"]:
        fits = say("It is right in Lin's notation, which has labels of −1 and +1, and no ½.")
        ask = say("Is that your notation?")
    else:
        fits = ""
        ask = say("Did you use {settings}?", settings=listed(changes))
    how = say("If so, add “{query}” to the link.", query=listed(changes, "&"))
    answers = {say("Use {settings}", settings=listed(changes)): changes}
    return Question(sentences(fits, ask, how), name, answers)


def _about_order(order: tuple[int, ...]) -> Question:
    names = ", ".join(theta_name(j) for j in order[:8])
    text = say(
        "The numbers are right, but the columns are swapped. Did you mean to print them in the "
        "order {names}? That is the setting “{query}”.",
        names=names if len(order) <= 8 else f"{names}, …",
        query=listed({"theta_order": order}),
    )
    answers = {
        say("Yes, that is my order"): {"theta_order": order},
        say("No, θ₀ comes first"): {"theta_order": tuple(sorted(order))},
    }
    return Question(text, "theta_order", answers)


def about_rate(name: str) -> Question:
    """Ask for a learning rate that the history does not suggest."""
    text = say("Which learning rate did you use? Give it as the setting “{name}”.", name=name)
    return Question(text, name)


def about_start(name: str) -> Question:
    """Ask for a start that the first row does not give closely enough."""
    text = say(
        "Where did you start? Give it, with all its digits, as the setting “{name}”.", name=name
    )
    return Question(text, name)


def about_steps() -> Question:
    """Ask how many steps lie behind a θ that is given alone."""
    return Question(say("How many steps did you take? Give that as the setting “steps”."), "steps")


def about_arguments() -> Question:
    """Ask what a function's parameters are, where their names do not tell."""
    text = say(
        "The names of its parameters do not tell which is which, and it is not right as "
        "f(theta, X, y, lam). In which order does it take them? Say so with an argument such as "
        'arguments="X, y, theta".'
    )
    return Question(text, "arguments")


def listed(changes: Changes, between: str = ", ") -> str:
    """Write settings as they stand in a link."""
    return between.join(f"{name}={_written(value)}" for name, value in changes.items())


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(_written(each) for each in value)
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace("e+", "e")
    return str(value).lower()
