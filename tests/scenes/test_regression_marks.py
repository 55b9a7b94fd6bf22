"""What the marks of the three regression pages claim, against formulas written out here."""

import numpy as np
import pytest
from scipy import optimize

import mlviz
from mlviz.player.marks import Surface
from mlviz.progress import watched_by
from mlviz.scenes import topic_named
from tests.live.browser import Tab
from tests.support import at, data_of, mark

DESCENT = "gradient-descent?seed=3&size=25&noise=0.8&holdout=0.2&start=-1,3&alpha=0.07&steps=30"


def design(link, scale=False):
    train = data_of(link).train
    X = (train.X - train.X.mean(axis=0)) / train.X.std(axis=0, ddof=1) if scale else train.X
    return np.c_[np.ones(train.m), X], train.y


def cost(thetas, X, y, lam=0):
    thetas = np.asarray(thetas)
    squares = ((thetas @ X.T - y) ** 2).sum(axis=-1) + lam * (thetas[..., 1:] ** 2).sum(axis=-1)
    return squares / (2 * len(y))


def ridge(X, y, lam=0):
    return np.linalg.solve(X.T @ X + lam * np.diag(np.arange(X.shape[1]) > 0), X.T @ y)


def places(drawn, frame=0):
    return np.stack(np.broadcast_arrays(at(drawn.x, frame), at(drawn.y, frame)), axis=-1)


def stroke(arrow, frame):
    return np.stack([at(arrow.x2, frame), at(arrow.y2, frame)], axis=-1) - places(arrow, frame)


def theta_at(scene, step):
    return np.array([scene.history[f"theta{j}"][step] for j in range(len(scene.result["theta"]))])


def pieces(vertices):
    parted = np.split(vertices, np.flatnonzero(np.isnan(vertices[:, 0])))
    return [piece[~np.isnan(piece[:, 0])] for piece in parted if len(piece) > 1]


def surface_places(surface):
    side = np.shape(at(surface.grid, 0))[-1]
    return np.stack(np.meshgrid(np.linspace(*surface.x, side), np.linspace(*surface.y, side)), -1)


def test_residuals_join_each_training_example_to_the_line_and_the_best_fit_is_least_squares():
    scene, (X, y) = mlviz.run(DESCENT), design(DESCENT)
    residuals, best = (mark(scene.panels[0], name) for name in ("residual", "best fit"))
    assert places(residuals) == pytest.approx(np.c_[X[:, 1], y])
    assert at(residuals.y2, 7) == pytest.approx(X @ theta_at(scene, 7))
    assert best.y == pytest.approx(np.polyval(np.polyfit(X[:, 1], y, 1), best.x))


@pytest.mark.parametrize("scale", [False, True])
def test_contours_are_level_the_star_is_the_minimum_and_the_path_descends(scale):
    panel, (X, y) = mlviz.run(f"{DESCENT}&scale={scale}").panels[1], design(DESCENT, scale)
    rings = pieces(places(panel.marks[1]))
    assert len(rings) == 12
    for ring in rings:
        assert cost(ring, X, y) == pytest.approx(cost(ring[0], X, y))
    assert places(mark(panel, "minimum")) == pytest.approx(ridge(X, y))
    path = places(panel.marks[2])
    assert np.diff(path, axis=0) == pytest.approx(-0.07 * (path[:-1] @ X.T - y) @ X / len(y))


def test_the_cost_surface_and_the_path_on_it_are_at_the_height_of_j():
    panel, (X, y) = mlviz.run(f"{DESCENT}&view=surface").panels[0], design(DESCENT)
    surface, path = panel.marks[0], mark(panel, "path")
    assert surface.grid == pytest.approx(cost(surface_places(surface), X, y))
    assert path.z == pytest.approx(cost(places(path), X, y))


def test_each_of_three_rates_has_the_path_of_its_label():
    panel, (X, y) = mlviz.run(f"{DESCENT}&view=rates").panels[0], design(DESCENT)
    paths = [each for each in panel.marks if each.label.startswith("α = ")]
    rates = [float(path.label.removeprefix("α = ")) for path in paths]
    assert rates[0] > 2 / np.linalg.eigvalsh(X.T @ X / len(y))[-1] and rates[1:] == [0.07, 0.007]
    for path, alpha in zip(paths, rates, strict=True):
        start, after = places(path)[:2]
        assert after == pytest.approx(start - alpha * (X @ start - y) @ X / len(y))


@pytest.mark.parametrize(
    "link", [DESCENT, "gradient-descent?dataset=flats&scale=false&alpha=1e-5&steps=30"]
)
def test_the_gradients_arrows_are_the_steps_that_they_name(link):
    scene, (X, y) = mlviz.run(f"{link}&view=gradient"), design(f"{link}&view=gradient")
    alpha, theta = (
        topic_named("gradient-descent").read(link.partition("?")[2]).alpha,
        theta_at(scene, 2),
    )
    each = -alpha * (X @ theta - y)[:, None] * X[:, :2]
    step = each.mean(axis=0)
    close_up, _, updates = scene.panels
    zoom = 1 / np.linalg.norm(each, axis=1).max()
    assert stroke(mark(close_up, "one example"), 2) == pytest.approx(zoom * each)
    assert stroke(mark(close_up, "their mean, −α∇J"), 2) == pytest.approx(zoom * step)
    assert stroke(mark(close_up, "α∇J, uphill"), 2) == pytest.approx(-zoom * step)
    contour = np.tile(theta, (121, 1))
    contour[:, :2] += places(mark(close_up, "contour of J"), 2) / zoom
    assert cost(contour, X, y) == pytest.approx(cost(theta, X, y))

    theta[0] += step[0]
    second_move = -alpha * np.mean((X @ theta - y) * X[:, 1])
    both = stroke(mark(updates, "simultaneous"), 2)
    assert both / both[0] == pytest.approx(step / step[0])
    assert stroke(mark(updates, "θ₀, then θ₁"), 2) / both[0] == pytest.approx(
        [0, second_move / step[0]]
    )


def test_the_training_and_validation_curves_both_leave_the_penalty_out():
    link = "linear-regression?lam=20&holdout=0.5"
    scene, data = mlviz.run(link), data_of(link)
    theta = scene.result["theta"]
    for label, part in (("training", data.train), ("validation", data.heldout)):
        last = mark(scene.panels[1], label).y[-1]
        assert last == pytest.approx(cost(theta, np.c_[np.ones(part.m), part.X], part.y))
    X, y = design(link, scale=True)
    least = cost(ridge(X, y, 20), X, y, 20)
    assert mark(scene.panels[1], "minimum with penalty").y == pytest.approx([least, least])


def test_the_hypothesis_over_two_features_is_theta_times_the_terms():
    scene = mlviz.run("linear-regression?degree=2&lam=2&seed=4&steps=9&duplicate=false")
    (surface,) = (each for each in scene.panels[0].marks if isinstance(each, Surface))
    a, b = np.moveaxis(surface_places(surface), -1, 0)
    terms = np.stack([1 + 0 * a, a, b, a * a, a * b, b * b], axis=-1)
    assert at(surface.grid, 5) == pytest.approx(terms @ theta_at(scene, 5))


def test_the_normal_equations_arrow_goes_from_the_start_to_its_solution():
    link = "linear-regression?view=normal&dataset=related&lam=4&start=0,-1,2&seed=2"
    arrow = mark(mlviz.run(link).panels[3], "normal equation")
    assert [arrow.x, arrow.y] == [-1, 2]
    assert [arrow.x2, arrow.y2] == pytest.approx(ridge(*design(link), 4)[1:])


def test_both_curves_of_feature_scaling_are_the_cost_above_its_minimum():
    link = "linear-regression?view=scaling&dataset=line&lam=3&steps=6&seed=2"
    panels = mlviz.run(link).panels
    for panel, label, scale in ((panels[0], "Raw", False), (panels[1], "Standardised", True)):
        X, y = design(link, scale)
        excess = cost(places(panel.marks[2]), X, y, 3) - cost(ridge(X, y, 3), X, y, 3)
        assert mark(panels[2], label).y == pytest.approx(excess, abs=1e-9)


@pytest.mark.parametrize("scale", [False, True])
def test_the_direction_of_least_curvature_follows_lambda(scale):
    link = f"linear-regression?view=trough&duplicate=false&scale={scale}&seed=1"
    scene, (X, y) = mlviz.run(link), design(link, scale)
    surface, floor = scene.panels[0].marks[0], mark(scene.panels[0], "direction of least curvature")
    angles = np.linspace(0, np.pi, 500)
    every_way = np.c_[np.cos(angles), np.sin(angles)]
    for frame, lam in enumerate(scene.timeline.values):
        best, line = ridge(X, y, lam), places(floor, frame)
        way = (line[-1] - line[0]) / np.linalg.norm(line[-1] - line[0])
        assert cost(best + way, X, y, lam) <= cost(best + every_way, X, y, lam).min() + 1e-9
        assert line[20] == pytest.approx(best)
        assert at(floor.z, frame) == pytest.approx(cost(line, X, y, lam))
        assert at(surface.grid, frame) == pytest.approx(cost(surface_places(surface), X, y, lam))
        for ring in pieces(places(scene.panels[1].marks[0], frame)):
            assert cost(ring, X, y, lam) == pytest.approx(cost(ring[0], X, y, lam))


def test_the_optimisers_contours_and_cost_curves_are_rosenbrocks():
    scene = mlviz.run("optimizers?methods=momentum,bfgs&start=0.5,-0.4&steps=40")
    contours = scene.panels[0].marks[1]
    for piece in pieces(places(contours)):
        heights = optimize.rosen(piece.T)
        assert np.median(np.abs(heights - np.median(heights))) < 0.01 * np.median(heights) + 0.02
    for k, name in enumerate(["Momentum", "BFGS"]):
        path = places(mark(scene.panels[0], name))
        assert scene.panels[1].marks[k].y == pytest.approx(optimize.rosen(path.T), abs=1e-12)


def test_the_true_ellipse_is_a_contour_of_the_hessian_and_the_estimate_meets_the_secant_rule():
    scene = mlviz.run("optimizers?view=curvature&surface=rosenbrock&start=0.5,-0.4&steps=12")
    bowls = [
        t
        for t in range(1, 13)
        if min(np.linalg.eigvalsh(optimize.rosen_hess(theta_at(scene, t)))) > 0
    ]
    assert len(bowls) > 5
    for step in bowls:
        before, theta = theta_at(scene, step - 1), theta_at(scene, step)
        true, estimate = (
            places(mark(scene.panels[0], name), step) - theta
            for name in ("true curvature", "its estimate")
        )
        levels = ((true @ optimize.rosen_hess(theta)) * true).sum(axis=1)
        assert levels == pytest.approx(levels[0])
        B = 2 * estimate[1:].T @ estimate[1:] / len(estimate[1:]) / levels[0]
        change = optimize.rosen_der(theta) - optimize.rosen_der(before)
        assert B @ change == pytest.approx(theta - before)


def test_the_band_is_where_the_wolfe_conditions_hold_and_the_tangent_has_the_slope():
    scene = mlviz.run("optimizers?view=search&optimizer=bfgs&c2=0.4&start=0.5,-0.4&steps=6")
    section, arrow = scene.panels[0], scene.panels[1].marks[3]
    band, curve, tangent = section.marks[0], section.marks[2], mark(section, "slope")
    for frame in range(len(scene.captions)):
        theta, x = places(arrow, frame), at(tangent.x, frame) + stroke(tangent, frame)[0] / 2
        across = stroke(arrow, frame) / x  # the move that the panel's width stands for
        along = (theta + curve.x[:, None] * across).T
        costs, slopes = optimize.rosen(along), across @ optimize.rosen_der(along)
        holds = (costs <= costs[0] + 1e-4 * curve.x * slopes[0]) & (abs(slopes) <= -0.4 * slopes[0])
        assert (at(band.grid, frame)[0] == holds).all()
        drawn = at(curve.y, frame)
        per_cost = (drawn[1] - drawn[0]) / (costs[1] - costs[0])
        assert drawn == pytest.approx(np.minimum(drawn[0] + per_cost * (costs - costs[0]), 3))
        run, rise = stroke(tangent, frame)
        slope = across @ optimize.rosen_der(theta + x * across)
        assert rise / run == pytest.approx(per_cost * slope, abs=1e-6)


def test_the_fix_for_a_schedule_that_overshoots_clears_it():
    tab = Tab("gradient-descent?schedule=5:0.5")
    (fix,) = mlviz.run("gradient-descent?schedule=5:0.5").notice.fixes
    assert not tab.send("set", changes=dict(fix.changes)).refused
    assert tab.settings.schedule == "" and "overshoot" not in tab.said


@pytest.mark.parametrize(
    "link",
    [f"gradient-descent?view={view}" for view in ("gradient", "squares")]
    + [f"linear-regression?view={view}&lam=1" for view in ("fit", "scaling", "trough")],
)
def test_a_wide_table_is_never_padded_to_a_square(link, monkeypatch):
    def small_only(decompose):
        def checked(A, *args, **options):
            assert min(np.shape(A)[-2:]) < 50
            return decompose(A, *args, **options)

        return checked

    for name in ("qr", "svd", "eigh", "inv", "solve"):
        monkeypatch.setattr(np.linalg, name, small_only(getattr(np.linalg, name)))
    X = 3 + np.random.default_rng(0).normal(size=(20, 600))
    result = mlviz.run(f"{link}&scale=true&alpha=0.001&steps=5", data=(X, X[:, 0])).result
    if "lam" in link and "optimum" in result:
        Z = np.c_[np.ones(20), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)]
        monkeypatch.undo()
        assert result["least_cost"] == pytest.approx(cost(ridge(Z, X[:, 0], 1), Z, X[:, 0], 1))
        curvatures = np.linalg.eigvalsh(Z.T @ Z + np.diag(np.arange(601) > 0))
        assert result["condition"] == pytest.approx(curvatures[-1] / curvatures[0])


def test_setting_dependent_columns_aside_reports_its_progress():
    X, ticks = np.random.default_rng(0).normal(size=(40, 80)), []
    with watched_by(ticks.append):
        mlviz.run("linear-regression?solver=normal", data=(X, X[:, 0]))
    assert len(ticks) >= 40
