"""What each remedy changes, and trying remedies before they are offered."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.errors import InputError
from mlviz.learn.selection import useless_features
from mlviz.models.contract import Fit
from mlviz.models.terms import term_count
from mlviz.player.scene import Changes, Fix
from mlviz.progress import tick
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.diagnosis import Kind, Part
from mlviz.scenes.bias_variance.evidence import Evidence
from mlviz.scenes.bias_variance.settings import ALL_ROWS, HIGHEST_DEGREE, Settings
from mlviz.scenes.bias_variance.study import Study
from mlviz.words import later, say, say_count
from mlviz.words.numbers import num

NOTICEABLE = 0.1  # the share by which an error must change
MOST_SIFTED = 120  # terms among which useless features are sought
LACKS = {
    "data": later("Every training row is in use already."),
    "fewer": later("Every feature in use earns its place, and the degree is 1."),
    "more": later("Every feature is in use already."),
    "terms": later("The degree is at its highest."),
    "down": later("λ is 0 already."),
}


def prescription(s: Settings, study: Study, evidence: Evidence) -> Changes:
    """The settings that the remedy changes. Raises an InputError if it has nothing to work with."""
    m, n = study.train.m, study.train.n
    match s.remedy:
        case "data" if m < study.pool.m:
            return {"rows": min(5 * m, study.pool.m)}
        case "fewer" if changes := without_useless(s, study, evidence):
            return changes
        case "fewer" if s.degree > 1:
            return {"degree": s.degree // 2}
        case "more" if n < study.whole.n:
            return {"spare": 0} | ({"dropped": ()} if s.dropped else {})
        case "terms" if s.degree < HIGHEST_DEGREE:
            return {"degree": min(s.degree + (2 if n <= 3 else 1), HIGHEST_DEGREE)}
        case "down" if s.lam:
            return {"lam": float(f"{s.lam / 10:.6g}")}
        case "up":
            return {"lam": min(max(float(f"{s.lam * 10:.6g}"), 0.1), 1e9)}
    raise InputError(say(LACKS[s.remedy]))


def without_useless(s: Settings, study: Study, evidence: Evidence) -> Changes:
    """Drops the features that explain no more of y than chance would, if there are any."""
    rows, n = evidence.rows.take(evidence.measured), study.train.n
    most = min(MOST_SIFTED, rows.m / 2)
    degree = max(d for d in range(1, s.degree + 1) if d == 1 or term_count(n, d) <= most)
    useless = useless_features(rows.X[:, study.kept], 1.0 * rows.y, degree, tick) if n > 1 else []
    dropped = sorted({*s.dropped, *(study.kept[j] + 1 for j in useless)})
    return {"dropped": tuple(dropped)} if useless else {}


def gain(evidence: Evidence, old: tuple[Study, Fit[Any]], new: tuple[Study, Fit[Any]]) -> Part:
    """The share of its error that the old fit loses, on evidence that neither was trained on."""
    first = max(old[0].train.m, new[0].train.m)
    rows = evidence.rows.take(slice(first, None))
    before, after = (fits.misses(fit.scores(rows.X[:, by.kept]), rows) for by, fit in (old, new))
    return Part.mean_of((before - after) / (before.mean() or 1))


def tested_fixes(
    s: Settings, study: Study, evidence: Evidence, fit: Fit[Any], kind: Kind
) -> list[Fix]:
    """The two remedies for this fault that did most good when they were tried.

    One counts only if it lowers both the validation error and the error on all unseen rows.
    """
    best: dict[str, tuple[float, Fix]] = {}
    error = fit.error(study.validation)
    for fix in _candidates(s, study, evidence, kind, "no-optimum" in fit.findings):
        changed = s.model_copy(update=fix.changes)
        treated = study.under(changed)
        if not fits.within_limits(changed, treated, 0.03):
            continue
        tried, setting = fits.single(changed, treated), next(iter(fix.changes))
        gained = gain(evidence, (study, fit), (treated, tried))
        # Of two changes to one setting, the later is the bolder, and must earn that.
        to_beat = best[setting][0] + 0.05 if setting in best else NOTICEABLE
        sure = gained.least > 0 or not study.whole.classes  # a few rows may flip by chance
        if sure and gained.size > to_beat and tried.error(treated.validation) < 0.97 * error:
            best[setting] = gained.size, fix
    return [fix for _, fix in sorted(best.values(), key=lambda each: -each[0])[:2]]


def _candidates(
    s: Settings, study: Study, evidence: Evidence, kind: Kind, endless: bool
) -> Iterator[Fix]:
    degrees: list[int] = []
    lams = [0.01, 1] * (endless and kind not in ("variance", "both"))
    if kind in ("bias", "both"):
        degrees += [s.degree + more for more in (1, 2, 4, 8, 12)]
        lams += [s.lam / 100, s.lam / 1e4] * (s.lam > 0)
        if study.train.n < study.whole.n:
            yield Fix(say("Use every feature"), {"spare": 0, "dropped": ()})
    if kind in ("variance", "both"):
        degrees += [(s.degree + 1) // 2, (s.degree + 2) // 3] * (kind == "variance")
        lams += [max(10 * s.lam, 0.01), max(100 * s.lam, 1)]
        if study.train.m < study.pool.m:
            yield all_rows(study)
        if changes := without_useless(s, study, evidence):
            n = len(changes["dropped"]) - len(set(s.dropped))
            yield Fix(
                say_count("Drop {n} useless feature", "Drop {n} useless features", n), changes
            )
    for degree in dict.fromkeys(min(degree, HIGHEST_DEGREE) for degree in degrees):
        if degree != s.degree and term_count(study.train.n, degree) < max(study.train.m, 4):
            yield Fix(say("Use degree {degree}", degree=degree), {"degree": degree})
    for lam in np.minimum(lams, 1e9).tolist():
        yield Fix(say("Use λ = {lam}", lam=num(lam, 3)), {"lam": float(f"{lam:.3g}")})


def all_rows(study: Study) -> Fix:
    return Fix(say("Train on all {m:,} rows", m=study.pool.m), {"rows": ALL_ROWS})
