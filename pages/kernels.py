from collections.abc import Callable

import streamlit as st

from mlviz.learn import kernels, smo
from mlviz.scenes.kernels import TOPIC
from mlviz.ui import page

view = page.show(TOPIC)

IDEAS = {
    "landmarks": r"""
Describe a point by how near it is to each landmark $l^{(j)}$, and predict 1 where a weighted sum of
those similarities is at least 0:

$$
f_j = \exp\Bigl(-\frac{\lVert x - l^{(j)}\rVert^2}{2\sigma^2}\Bigr)
\qquad \theta_0 + \sum_j \theta_j f_j \ge 0
$$

Here you set the weights. A Gaussian SVM has the same form, with its support vectors as landmarks
and $\theta_j = \alpha_j y_j$. It is not a linear SVM on the features $f_j$, though: that penalises
$\tfrac12\theta^\top\theta$, and the kernel SVM $\tfrac12\theta^\top K\theta$.
""",
    "lift": r"""
Give each point one more feature, and train a linear SVM there. With $x$ measured from the mean,

$$
\varphi(x) = (x_1,\ x_2,\ x_1^2 + x_2^2)
\qquad K(a, b) = \varphi(a)^\top\varphi(b) = a^\top b + \lVert a\rVert^2\lVert b\rVert^2
$$

A plane among the $\varphi(x)$ is a circle among the $x$. The solver only ever needs $K$, so
$\varphi$ need not be written down: that is the **kernel trick**. The Gaussian kernel's $\varphi$
has infinitely many entries.
""",
    "gram": r"""
The **Gram matrix** holds the similarity of every pair. If the similarity is an inner product of
features, then for any weights $c$

$$
c^\top K c = \Bigl\lVert \sum_i c_i\,\varphi(x_i) \Bigr\rVert^2 \ge 0
$$

so no eigenvalue is negative. **Mercer's condition** is that this holds for every set of points. One
set can disprove it, and none can prove it. The number of positive eigenvalues is the number of
dimensions that the points span; those under $10^{-10}$ of the largest count as 0.
""",
    "strings": r"""
The string kernel counts the pairs of places where two strings have the same $k$ letters:

$$
K(s, t) = \sum_{u \text{ of length } k} \mathrm{count}_s(u)\,\mathrm{count}_t(u)
$$

It is an inner product of counts, so it is a kernel, and the same solver trains on it. With a small
$k$ all strings look alike; with a large one, none do. To use your own, type one example a line,
such as `spam, win a prize now`.
""",
    "histograms": r"""
Both kernels add up one term for each bin, and each term is largest when the two bins agree:

$$
K_{\chi^2}(a, b) = \sum_j \frac{2a_j b_j}{a_j + b_j}
\qquad K_{\cap}(a, b) = \sum_j \min(a_j, b_j)
$$

Each digit becomes a histogram that sums to 1, so both are 1 for identical images. Any other data
is taken as it is, with one bin for each feature. With a negative value neither is a kernel, so
such data is refused.
""",
}
SOURCES: dict[str, list[Callable[..., object]]] = {
    "landmarks": [kernels.gaussian, kernels.bump, kernels.gaussian_sum_on_grid],
    "lift": [kernels.lift, smo.pair_steps],
    "gram": [kernels.linear, kernels.polynomial, kernels.gaussian, kernels.distance],
    "strings": [kernels.substrings, kernels.spectrum],
    "histograms": [kernels.chi_square_terms, kernels.chi_square, kernels.intersection],
}

st.markdown(f"### The idea\n{IDEAS[view]}")
page.source(*SOURCES[view])
