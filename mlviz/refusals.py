"""The sentences with which a model refuses its input. `models` itself holds no words."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any

from mlviz.errors import InputError, SettingError
from mlviz.user_code import CodeError, name_of
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

Function = Callable[..., Any]

# What is too large, for `errors.refuse_over`.
OPERATIONS = later("Too large: {n} operations, and the limit is {most}.")
FEATURES = later("Too large: {n} features, and the limit is {most}.")
CELLS = later("Too large: {n} examples × parameters, and the limit is {most}.")
TERMS = later("Too large: {n} polynomial terms, and the limit is {most}.")
CELLS_OF_TERMS = later("Too large: {n} examples × terms, and the limit is {most}.")
RECORDED_STEPS = later("Too large: {n} steps × parameters, and the limit is {most}.")
BFGS_WEIGHTS = later("Too large: {n} weights for BFGS, and the limit is {most}.")

# What to do about it.
LESS_WORK = later("Use fewer steps, terms or examples.")
FEWER_FEATURES = later("Choose fewer features.")
FEWER_STEPS = later("Take fewer steps.")
FEWER_REPEATS = later("Use fewer repeats, steps or examples.")
LOWER_DEGREE = later("Lower the degree, or choose fewer features.")
USE_LBFGS = later("L-BFGS has no such limit.")


def wrong_start(given: int, width: int) -> SettingError:
    message = say_count(
        "start has {n:,} number, and this model needs {width:,}: the bias, "
        "then one weight for each feature or term. Leave it empty to start at 0.",
        "start has {n:,} numbers, and this model needs {width:,}: the bias, "
        "then one weight for each feature or term. Leave it empty to start at 0.",
        given,
        width=width,
    )
    return SettingError("start", message)


def power_out_of_range(name: str, size: float, degree: int) -> InputError:
    if size > 1:
        message = later(
            "“{name}” reaches {size}, and its power {degree} is too large to compute with. "
            "Lower the degree, or change its units."
        )
    else:
        message = later(
            "“{name}” reaches {size}, and its power {degree} is too small to compute with. "
            "Lower the degree, or change its units."
        )
    return InputError(say(message, name=name, size=num(size), degree=degree))


def too_large_to_square() -> InputError:
    return InputError(
        say("The data's values are too large to square. Standardise or rescale them.")
    )


def kernel_too_large() -> InputError:
    return InputError(say("The kernel's values pass 1e100. Standardise the features."))


def inputs_too_large(most: float) -> InputError:
    return InputError(say("The data or its inputs pass {most}. Use larger units.", most=num(most)))


def no_inputs() -> SettingError:
    message = say("Switch on at least one input that this data has, such as x₁.")
    return SettingError("inputs", message)


def formula_undefined() -> SettingError:
    message = say(
        "The formula is undefined at every place tried. Look for a division by 0, or "
        "the root or logarithm of a negative number."
    )
    return SettingError("formula", message)


def formula_too_steep() -> SettingError:
    message = say("The formula or its slope is undefined, or too large, nearly everywhere.")
    return SettingError("formula", message)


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


def no_training_set() -> InputError:
    """Refuse a validation or test set that is given alone."""
    return InputError(say("Validation and test sets need a training set: give data too."))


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
            "Your folds number the rows of the data, but some rows are dropped or set aside. "
            "Give complete rows and holdout=0, or give a number of folds."
        )
    )


def sweep_too_large() -> str:
    return say("Sweep fewer values, or use fewer folds, examples or steps.")


def already_fitted() -> InputError:
    return InputError(say("This model is fitted already. For other data, call mlviz.run again."))
