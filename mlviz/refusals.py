"""The sentences with which a model refuses its input. `models` itself holds no words."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any

from mlviz.errors import InputError, SettingError
from mlviz.user_code import CodeError, name_of
from mlviz.words import say, sentences

Function = Callable[..., Any]


def wrong_shape(function: Function, count: int, shape: tuple[int, ...]) -> CodeError:
    return CodeError(
        say(
            "{function} must return one value for each of the {count:,} examples that it is "
            "given, but returned the shape {shape}.",
            function=name_of(function),
            count=count,
            shape=shape,
        )
    )


def not_a_number(function: Function) -> CodeError:
    return CodeError(
        say(
            "{function} returned NaN. Look for a division by 0, or a learning rate so large that "
            "the weights overflow.",
            function=name_of(function),
        )
    )


def unknown_label(function: Function, value: Any, labels: Sequence[Any]) -> CodeError:
    return CodeError(
        say(
            "{function} returned {value}, which is not one of the labels {labels}.",
            function=name_of(function),
            value=str(value)[:40],
            labels=", ".join(str(label) for label in labels),
        )
    )


def looks_like_probabilities(function: Function) -> CodeError:
    return CodeError(
        say(
            "{function} returns only numbers from 0 to 1. If they are probabilities, return "
            "p - 0.5, or the labels: a score means class 1 from 0 up.",
            function=name_of(function),
        )
    )


def nothing_yielded(name: str) -> CodeError:
    return CodeError(say("{name} gave no step. Yield one function after each step.", name=name))


def not_a_function(step: int, value: Any) -> CodeError:
    return CodeError(
        say(
            "Step {step} is of type {kind}, not a function. For a history of θ, also give "
            "predict=, a function of (theta, rows).",
            step=step,
            kind=type(value).__name__,
        )
    )


def step_is_gone() -> CodeError:
    return CodeError(
        say("Only the last step of a loop can predict new examples, since later steps change it.")
    )


def cannot_animate(estimator: Any) -> InputError:
    return InputError(
        say(
            "{name} does not predict classes, numbers or clusters. If it transforms features, "
            "put it in a pipeline before a model that does.",
            name=type(estimator).__name__,
        )
    )


def no_such_parameter(estimator: str, name: str, known: Sequence[str]) -> InputError:
    unknown = say("{estimator} has no parameter “{name}”.", estimator=estimator, name=name[:60])
    near = [each for each in known if each.endswith(f"__{name}")] or get_close_matches(name, known)
    if not near:
        return InputError(unknown)
    return InputError(sentences(unknown, say("Did you mean {name}?", name=near[0])))


def too_many_clusters(count: int, most: int) -> InputError:
    return InputError(
        say("It found {n:,} clusters, and at most {most} can be told apart.", n=count, most=most)
    )


def frozen_has_no_parameters() -> InputError:
    return InputError(say("A FrozenEstimator is never fitted again, so its parameters are fixed."))


def no_probabilities(metric: str) -> InputError:
    message = say(
        "The metric {metric} needs probabilities, and this model gives none.", metric=metric
    )
    return SettingError("metric", message)


def wrong_metric(metric: str, suitable: Sequence[str]) -> InputError:
    message = say(
        "The metric “{metric}” does not apply here. Choose one of {names}.",
        metric=str(metric)[:60],
        names=", ".join(suitable),
    )
    return SettingError("metric", message)


def bad_folds() -> InputError:
    return InputError(
        say(
            "folds must be a number from 2 up, a splitter such as KFold(5), or a list of pairs "
            "of row numbers (training, validation). No part may be empty."
        )
    )


def folds_overlap() -> InputError:
    return InputError(say("A fold has the same example in its training and its validation set."))


def folds_need_every_row() -> InputError:
    return InputError(
        say(
            "Your folds number the rows of the data, but some rows are dropped or held out. "
            "Give complete rows and holdout=0, or give a number of folds."
        )
    )


def sweep_too_large() -> str:
    return say("Sweep fewer values, or use fewer folds, examples or steps.")


def already_fitted() -> InputError:
    return InputError(say("This model is fitted already. For other data, call mlviz.run again."))
