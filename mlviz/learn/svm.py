"""The support vector machine: minimise CΣ max(0, 1 − yf(x)) + ½‖w‖², with y = ±1 and b free.

The solution is f(x) = Σᵢ αᵢyᵢK(x, xᵢ) + b, with one weight 0 ≤ αᵢ ≤ C for each example.
The examples with αᵢ > 0 are the support vectors. K is (m, m); y and α are (m,).
"""

from collections.abc import Iterator

import numpy as np

from mlviz.learn.run import Array


def hinge(margins: Array) -> Array:
    """Return the hinge loss max(0, 1 − yf), which is the slack: 0 beyond the margin."""
    return np.asarray(np.maximum(0, 1 - margins))


def smo(K: Array, y: Array, C: float, tolerance: float = 1e-6) -> Iterator[Array]:
    """Yield α after each step of sequential minimal optimisation, which changes two of them.

    Each example asks for the bias that would put it exactly on its margin. While one that can
    push f up asks for more than one that can push f down, the two move until they agree.
    """
    m = len(y)
    alpha = np.zeros(m)
    while True:
        asks = y - K @ (alpha * y)
        room_up = [C - alpha[k] if y[k] > 0 else alpha[k] for k in range(m)]
        room_down = [alpha[k] if y[k] > 0 else C - alpha[k] for k in range(m)]
        i = max((k for k in range(m) if room_up[k] > 0), key=lambda k: asks[k])
        partners = [k for k in range(m) if room_down[k] > 0 and asks[i] - asks[k] > tolerance]
        if not partners:
            return
        eta = K[i, i] + K.diagonal() - 2 * K[i] + 1e-12  # squared distances from xᵢ
        j = max(partners, key=lambda k: (asks[i] - asks[k]) ** 2 / eta[k])  # the largest gain
        t = min((asks[i] - asks[j]) / eta[j], room_up[i], room_down[j])
        alpha[i] += y[i] * t
        alpha[j] -= y[j] * t  # so that Σαy stays 0
        yield alpha.copy()
