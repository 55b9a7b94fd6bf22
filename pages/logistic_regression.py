import streamlit as st

from mlviz.learn import logistic, optimizers
from mlviz.scenes.logistic_regression import TOPIC
from mlviz.ui import page

view = page.show(TOPIC)

if view == "sigmoid":
    st.markdown(r"""
### One score, three models

Linear regression, the perceptron and logistic regression all compute $z = \theta^\top x$, and
differ in what they make of it:

$$
h = z \qquad h = [z > 0] \qquad h = g(z) = \frac{1}{1 + e^{-z}}
$$

Least squares charges $(z - y)^2$ even when a point is *too far on the right side*, so the line
flattens to reach it and its threshold moves. The sigmoid is already 1 out there, the point's
gradient $(h - y)\,x$ is nearly 0, and nothing moves. Each frame is a new fit, solved by Newton's
method. λ applies to the logistic fit only, and mistakes are counted without the far point.
""")
    page.source(logistic.sigmoid, logistic.cost_and_gradient)
elif view == "labels":
    st.markdown(r"""
### One cost, written twice

An example costs $-\log$ of the probability given to its true label:

$$
-y\log h - (1 - y)\log(1 - h) \quad\text{for } y \in \{0, 1\}
\qquad
\log\bigl(1 + e^{-yz}\bigr) \quad\text{for } y \in \{-1, +1\}
$$

They are equal because $1 - g(z) = g(-z)$. Each needs its own labels: $-1$ put into the first gives
a cost with no lower bound. $J$ is the mean over the examples, plus any penalty.
""")
    page.source(logistic.label_costs, logistic.margin_costs)
elif view == "basins":
    st.markdown(r"""
### Why not squared error?

$$
\frac{\partial}{\partial z}\,\tfrac12 (h - y)^2 = (h - y)\,h(1 - h)
\qquad
\frac{\partial}{\partial z}\,\bigl(-y\log h - (1 - y)\log(1 - h)\bigr) = h - y
$$

The factor $h(1 - h)$ makes squared error go flat on a confident mistake, so giving up on a point
can be a basin of its own. Log loss keeps pulling, and is convex: one answer from every start. That
answer need not be the better classifier, as the stray point here shows. Since $h(1 - h) \le 1/4$,
log loss steps with α/4, so that the two set out at the same pace.
""")
    page.source(logistic.squared_error_slopes, logistic.label_slopes, logistic.descend_from)
else:
    st.markdown(r"""
### The idea

The model gives the positive class the probability $h(x) = g(\theta^\top x)$, where
$g(z) = 1/(1 + e^{-z})$, and predicts it when $h \ge 0.5$. Training lowers

$$
J(\theta) = -\frac{1}{m}\sum_{i=1}^{m}\Bigl[y^{(i)}\log h^{(i)}
+ (1 - y^{(i)})\log(1 - h^{(i)})\Bigr] + \frac{\lambda}{2m}\sum_{j \ge 1}\theta_j^2
$$

$$
\theta_j := \theta_j - \frac{\alpha}{m}\Bigl[\sum_{i=1}^{m}(h^{(i)} - y^{(i)})\,x_j^{(i)}
+ \lambda\theta_j\Bigr] \qquad\text{with no penalty on } \theta_0
$$

**Degree** adds products of the features as inputs, so the boundary can curve. If you standardise,
each term is scaled after the powers are taken, and λ acts on the scaled θ.

**No finite optimum.** If the classes can be separated and λ = 0, doubling θ always lowers $J$.

**Preconditioned.** Where $J$ curves 10,000 times more sharply one way than another, as it does in
raw units, Newton, conjugate gradient, BFGS and L-BFGS search in coordinates that even this out.
The cost and its optimum are unchanged. A run has converged once the gradient is under $10^{-6}$.
""")
    page.source(logistic.cost_and_gradient, optimizers.gradient_descent)
