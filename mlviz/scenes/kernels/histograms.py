"""Kernels on histograms: what each bin adds, and an SVM trained with each kernel."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError, refuse_over
from mlviz.learn import kernels
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.frames import Frames, of_fits
from mlviz.models.kernels.histograms import GREY_LEVELS, SIDE, floor_of, of_images
from mlviz.models.mapped import with_feature_map
from mlviz.models.svm import ON_HISTOGRAMS, SVM
from mlviz.player.marks import CLASS_COLORS, Boxes, Each, Field, Mark, Points, Table
from mlviz.player.scene import Axis, Changes, Panel, Scene, Timeline
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.scene import result_of, scene_of
from mlviz.scenes.drawing.svm_report import margin_results
from mlviz.scenes.kernels.settings import IMAGES, SIMILARITIES, Settings
from mlviz.settings.kernels import BUDGET, C_LIMITS
from mlviz.words import Spoiler, later, say, sentences
from mlviz.words.numbers import num, percent
from mlviz.words.sums import worked

MOST_BINS = 128
SHIFTED = later("No bin can be negative, so features that are have been raised to start at 0.")


def suit_c(s: Settings, data: Dataset) -> Changes:
    """Choose a C that suits the histograms' sums, which are their similarities to themselves."""
    X = data.train.X
    total = (X - floor_of(X)).sum(axis=1).mean()
    if _is_of_images(s, data) or total == 0 or 0.05 < s.c * total < 5000:
        return {}
    return {"c": float(np.clip(float(f"{30 / total:.1g}"), *C_LIMITS))}


def histograms(s: Settings, data: Dataset) -> Scene:
    """Show two examples compared bin by bin, and how well an SVM does with each kernel."""
    is_of_images = _is_of_images(s, data)
    floor = floor_of(data.train.X)

    def feature_map(X: Array) -> Array:
        return of_images(X, s.bins) if is_of_images else np.maximum(X - floor, 0)

    bin_names = _bin_names(s.bins) if is_of_images else data.features
    binned = replace(data, X=feature_map(data.X), features=bin_names, test=None)
    _check(s, binned)
    jobs = [(SVM(kernel, s.c, budget=BUDGET / 2), binned.train) for kernel in ON_HISTOGRAMS]
    fits = training.fit_each(jobs, say("Use fewer examples or features."))
    results = [result_of(of_fits([fit], "step", [0], binned)) | margin_results(fit) for fit in fits]

    pair = binned.take(np.array([s.first - 1, s.second - 1]))
    a, b = pair.X
    terms = np.array([kernels.chi_square_terms(a, b), np.minimum(a, b)])  # a row for each kernel
    totals = terms.cumsum(axis=1)
    for result, total in zip(results, totals[:, -1], strict=True):
        result["similarity"] = float(total)

    numbers = np.arange(1, binned.n + 1)
    fit = with_feature_map(fits[0], feature_map, data.train)
    frames = of_fits([fit] * binned.n, "bin", numbers, data)
    bins = frames.places - 1
    names = [f"a: “{data.classes[pair.y[0]][:12]}”", f"b: “{data.classes[pair.y[1]][:12]}”"]
    panels = [
        _bins_panel(pair, names, terms, bins, say(SHIFTED) if floor.any() else ""),
        _table_panel(totals[:, bins], results),
    ]
    if is_of_images:
        panels.append(_image_panel(names[0], data.X[s.first - 1], s.bins, bins))
        panels.append(_image_panel(names[1], data.X[s.second - 1], s.bins, bins))

    captions = [_bin_caption(bin_names[j], a[j], b[j]) for j in bins[:-1]]
    notice = notice_of(fits[0]) or notice_of(fits[1])
    scene = scene_of(
        frames,
        panels,
        "0000002233/0000001111" if is_of_images else "0000001111",
        captions=[*captions, _last_caption(results)],
        with_scores=False,
        result=dict(zip(ON_HISTOGRAMS, results, strict=True)),
        notice=lambda _: notice,
        timeline=_timeline,
    )
    history = {"bin": numbers, "a": a, "b": b, **dict(zip(ON_HISTOGRAMS, terms, strict=True))}
    return replace(scene, history=history)


def _is_of_images(s: Settings, data: Dataset) -> bool:
    return s.dataset in IMAGES and data.n == SIDE**2


def _bin_names(bins: str) -> tuple[str, ...]:
    if bins == "grey":
        return tuple(say("grey {n}", n=level) for level in GREY_LEVELS)
    rows = [say("row {n}", n=n + 1) for n in range(SIDE)]
    columns = [say("column {n}", n=n + 1) for n in range(SIDE)]
    return (*rows, *columns)


def _check(s: Settings, data: Dataset) -> None:
    refuse_over(
        data.n,
        MOST_BINS,
        later("Too large: {n} bins, and the limit is {most}."),
        say("Choose fewer features."),
    )
    if max(s.first, s.second) > data.m:
        message = say("first and second can be at most {m:,}, the number of examples.", m=data.m)
        raise SettingError("first" if s.first > data.m else "second", message)


def _timeline(frames: Frames) -> Timeline:
    numbers = frames.places.tolist()
    labels = [say("bin {n} of {last}", n=n, last=numbers[-1]) for n in numbers]
    return Timeline("bin", numbers, labels)


def _bin_caption(name: str, a: float, b: float) -> str:
    chi_square = "0"
    if a + b > 0:
        chi_square = worked(
            "2 × {0} × {1}/({0} + {1})", lambda a, b: 2 * a * b / (a + b), (a, b), 3
        )
    return say(
        "{name}: chi-square adds {chi}, and intersection adds the smaller bin, {least}.",
        name=name[:20],
        chi=chi_square,
        least=num(min(a, b), 3),
    )


def _last_caption(results: list[dict[str, Any]]) -> str:
    chi_square, intersection = results
    caption = say(
        "Over all the bins, chi-square gives K(a, b) = {chi} and intersection {least}.",
        chi=num(chi_square["similarity"], 3),
        least=num(intersection["similarity"], 3),
    )
    if "heldout_accuracy" in chi_square:
        accuracies = say(
            "Their SVMs have validation accuracies of {one} and {other}.",
            one=percent(chi_square["heldout_accuracy"]),
            other=percent(intersection["heldout_accuracy"]),
        )
        caption = sentences(caption, accuracies)
    return Spoiler(caption)


def _bins_panel(pair: Dataset, names: list[str], terms: Array, bins: Array, note: str) -> Panel:
    """Draw the two histograms, and each kernel's term in the bins so far."""
    a, b = pair.X
    color_a, color_b = (CLASS_COLORS[label] for label in pair.y)
    places = np.arange(pair.n)
    top = 1.08 * float(pair.X.max()) or 1.0
    sizes = Each(np.where(places <= bins[:, None], min(13, 600 // pair.n), 0))
    marks: list[Mark] = [
        Boxes(Each(bins - 0.5), 0, Each(bins + 0.5), top, color="model", opacity=0.14, hover=None),
        Boxes(places - 0.4, 0, places, a, color=color_a, opacity=0.4, label=names[0], value=a),
        Boxes(places, 0, places + 0.4, b, color=color_b, opacity=0.7, label=names[1], value=b),
        Points(places, terms[1], size=sizes, shape="square", label="min(a, b)"),
        Points(places, terms[0], size=sizes, shape="diamond", color="model", label="2ab/(a + b)"),
    ]
    ticks = [(float(j), pair.features[j][:14]) for j in places[:: pair.n // 5 + 1]]
    x = Axis(say("bin"), (-0.6, pair.n - 0.4), ticks=ticks)
    return Panel(say("What each bin adds"), marks, x, Axis(say("height"), (0, top)), note=note)


def _image_panel(name: str, pixels: Array, kind: str, bins: Array) -> Panel:
    """Draw an image, and light the pixels that each frame's bin counts."""
    row, column = np.divmod(np.arange(SIDE * SIDE), SIDE)
    if kind == "grey":
        is_counted = pixels == GREY_LEVELS[:, None]
    else:
        lines = np.arange(SIDE)[:, None]
        is_counted = np.vstack([row == lines, column == lines])
    square = (0, SIDE)
    image = pixels.reshape(SIDE, SIDE)[::-1]
    opacity = Each(0.45 * is_counted[bins])
    top = SIDE - row
    marks = [
        Field(image, square, square, scale="heat", high=GREY_LEVELS[-1], smooth=False),
        Boxes(column, top, column + 1, top - 1, color="model", opacity=opacity, hover=None),
    ]
    return Panel(name, marks, Axis("", square), Axis("", square), axes=False, equal=True)


def _table_panel(totals: Array, results: list[dict[str, Any]]) -> Panel:
    """Tabulate each kernel's sum so far, and the SVM that was trained with it."""

    def shares(key: str) -> list[str]:
        return [Spoiler(percent(result[key]), "?") for result in results]

    header = ["", *(say(SIMILARITIES[name]) for name in ON_HISTOGRAMS)]
    svms = [
        [say("support vectors"), *(num(result["support_vectors"]) for result in results)],
        [say("training accuracy"), *shares("accuracy")],
    ]
    if "heldout_accuracy" in results[0]:
        svms.append([say("validation accuracy"), *shares("heldout_accuracy")])
    tables = [
        [header, [say("K so far"), num(chi_square, 3), num(intersection, 3)], *svms]
        for chi_square, intersection in totals.T
    ]
    note = say("The sum for a and b, then an SVM trained with each.")
    return Panel(say("Two kernels"), [Table(Each(tables), lit=[(1, -1)])], axes=False, note=note)
