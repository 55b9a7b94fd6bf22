"""The exercises of the PCA page."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.pca import Lines, unit_vectors
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.pca.settings import Settings, model_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent, vector
from mlviz.words.sums import weighted_sum


def _draw_angle(rng: np.random.Generator) -> Changes:
    return {"angle": int(rng.integers(10, 150))}


def _project(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the coordinate of the example that lies furthest along the line."""
    u = unit_vectors(s.angle).round(2)
    mean = data.X.mean(axis=0).round(1)
    x = data.X[np.abs((data.X - mean) @ u).argmax()].round(1)
    centred = (x - mean).round(1)
    z = float(u @ centred)
    text = say(
        "The line passes through the mean μ = {mean}, along the unit vector u = {u}. What is the "
        "coordinate z of the example x = {x} along it?",
        mean=vector(mean),
        u=vector(u),
        x=vector(x),
    )
    mistakes = [
        (float(u @ x), say("Subtract the mean first: z is measured from μ.")),
        (-z, say("The sign is wrong. Subtract μ from x, and not x from μ.")),
    ]
    working = [f"x − μ = {vector(centred)}", f"z = {weighted_sum(u.tolist(), centred.tolist())}"]
    return WorkOut(text, z, mistakes, say("The coordinate is z = uᵀ(x − μ)."), working)


def _turn(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what turning the line does to the residuals."""
    lines = Lines(training.fit(model_of(s), data.train))
    then = s.angle + 25
    before, after = lines.total_variance - lines.variances(np.array([s.angle, then]))
    answer = "falls" if after < before else "rises"
    text = say(
        "The line turns from {now}° to {then}°. What happens to the mean squared residual?",
        now=num(s.angle),
        then=num(then),
    )
    options = {"falls": say("It falls"), "rises": say("It rises"), "same": say("It stays as it is")}
    hint = say("Residuals shrink as the line comes closer to the long axis of the cloud.")
    hints = {"falls": hint, "rises": hint}
    hints["same"] = say("Only its sum with the variance along the line stays the same.")
    working = [say("It goes from {old} to {new}.", old=num(before, 3), new=num(after, 3))]
    return Predict(text, options, answer, hints, working, {"angle": then})


def _enough(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for the fewest components that keep a share of the variance."""
    goal = int(np.random.default_rng([s.seed, 5]).integers(60, 96)) / 100
    totals = scene.result["explained"].cumsum()
    least = int(totals.searchsorted(goal)) + 1

    def miss(now: Settings, scene: Scene) -> str:
        if now.k < least:
            return say("The running total has not reached the goal yet.")
        if now.k > least:
            return say("That is enough, but fewer components would do.")
        return ""

    text = say("Keep at least {goal} of the variance, with the smallest k.", goal=percent(goal))
    working = say(
        "The running total is {before} at k = {fewer}, and {after} at k = {k}.",
        before=percent(totals[least - 2]),
        fewer=least - 1,
        after=percent(totals[least - 1]),
        k=least,
    )
    return Reach(text, ("k",), miss, [working], {"k": least})


EXERCISES = (
    Exercise("project", "Project an example", "", _project, draw=_draw_angle, still=True),
    Exercise("turn", "Turn the line", "", _turn, draw=_draw_angle, still=True),
    Exercise("enough", "Keep enough variance", "view=rebuild&k=1", _enough),
)
