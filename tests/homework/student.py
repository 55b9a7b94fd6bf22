"""Homework as a student writes it. Nothing here comes from mlviz. `slip` plants a mistake."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def rows(kind, seed, m=40, n=2, raw=False):
    rng = np.random.default_rng([seed, 77])
    X = rng.normal(0.5, 1, (m, n))
    score = (X - 0.3) @ rng.uniform(0.5, 2, n) + rng.normal(0, 0.7, m)
    y = score + 3 if kind == "linear" else (score > np.quantile(score, 0.35)).astype(int)
    return X * (30 if raw else 1) + (60 if raw else 0), y


def ones(X):
    return np.c_[np.ones(len(X)), X]


def cost_of(kind, *slip):
    def cost(theta, X, y, lam):
        m = len(y)
        y = 2 * y - 1 if "signed-labels" in slip else y
        if kind == "linear":
            errors = X @ theta - y
            total = errors.sum() ** 2 if "square-of-sum" in slip else errors @ errors
            total = total if "missing-half" in slip else total / 2
        else:
            h = sigmoid(X @ theta)
            log = np.log10 if "log-base" in slip else np.log
            total = -np.sum(y * log(h) + (1 - y) * log(1 - h))
        first = 0 if "penalised-bias" in slip else 2 if "unpenalised-weight" in slip else 1
        penalty = lam / 2 * np.sum(theta[first:] ** 2) / (1 if "whole-lambda" in slip else m)
        if "penalty-in-error" in slip:
            penalty = 2 / (2 * m) * np.sum(theta[1:] ** 2)
        total = -total if "wrong-sign" in slip else total
        J = total / (1 if "missing-m" in slip else m) + penalty * ("missing-penalty" not in slip)
        return J + 0.1 * abs(theta[1]) * ("unknown" in slip)

    return cost


def gradient_of(kind, *slip):
    def gradient(theta, X, y, lam):
        m = len(y)
        y = 2 * y - 1 if "signed-labels" in slip else y
        h = X @ theta if kind == "linear" or "missing-sigmoid" in slip else sigmoid(X @ theta)
        errors = y - h if "wrong-sign" in slip else h - y
        grad = X.T @ errors / (1 if "missing-m" in slip else m)
        grad = grad * (2 if "missing-half" in slip else 1)
        first = 0 if "penalised-bias" in slip else 2 if "unpenalised-weight" in slip else 1
        if "missing-penalty" not in slip:
            grad[first:] += lam * theta[first:] / (1 if "whole-lambda" in slip else m)
        return grad + 0.2 * np.roll(grad, 1) * ("unknown" in slip)

    return gradient


def descend(gradient, X, y, theta, alpha, lam, steps, one_at_a_time=False):
    history = [theta.copy()]
    with np.errstate(all="ignore"):
        for _ in range(steps):
            theta = theta.copy()
            if one_at_a_time:
                for j in range(len(theta)):
                    theta[j] -= alpha * gradient(theta, X, y, lam)[j]
            else:
                theta -= alpha * gradient(theta, X, y, lam)
            history.append(theta)
    return np.array(history)


def network_of(hidden, *slip, order="C"):
    """One hidden layer of sigmoids. It gives (J, gradient)."""

    def cost_and_gradient(theta, X, y, lam):
        m, cut = len(X), hidden * X.shape[1]
        Y = y.reshape(m, -1)
        Y = 2 * Y - 1 if "signed-labels" in slip else Y
        T1 = theta[:cut].reshape(hidden, -1, order=order)
        T2 = theta[cut:].reshape(-1, hidden + 1, order=order)
        a2 = ones(sigmoid(X @ T1.T))
        h = sigmoid(a2 @ T2.T)
        d3 = Y - h if "wrong-sign" in slip else h - Y
        d2 = (d3 @ T2 * (1 if "missing-slope" in slip else a2 * (1 - a2)))[:, 1:]
        over, first = 1 if "missing-m" in slip else m, 0 if "penalised-bias" in slip else 1
        price = lam if "whole-lambda" in slip else lam / m
        J = -np.sum(Y * np.log(h) + (1 - Y) * np.log(1 - h)) / over
        grads = [d2.T @ X / over, d3.T @ a2 / over]
        for D, T in zip(grads, (T1, T2), strict=True):
            D[:, first:] += price * T[:, first:]
            J += price / 2 * np.sum(T[:, first:] ** 2)
        return J, np.concatenate([D.ravel(order) for D in grads])

    return cost_and_gradient


def perceptron(X, y, *slip, eta=1.0, updates=30, order=None):
    w, history, start = np.zeros(X.shape[1]), [np.zeros(X.shape[1])], 0
    order = list(range(len(y))) if order is None else list(order)
    while len(history) <= updates:
        for place in [*range(start, len(y)), *range(start)]:
            i = order[place]
            said = 1 if X[i] @ w > 0 else -1
            if (said != y[i]) if "sign-of-zero" in slip else y[i] * (X[i] @ w) <= 0:
                break
        else:
            break
        move = eta * X[i] * (1 if "missing-label" in slip else y[i])
        move[0] *= "frozen-bias" not in slip
        w = w + move * (-1 if "wrong-sign" in slip else 2 if "doubled-update" in slip else 1)
        start = 0 if "restarted-scan" in slip else (place + 1) % len(y)
        history.append(w)
    return np.array(history)


def printed(history, form):
    return np.array([[float(format(value, form)) for value in row] for row in history])
