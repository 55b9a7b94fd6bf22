import streamlit as st

from mlviz.learn import linear, optimizers
from mlviz.scenes.gradient_descent import TOPIC
from mlviz.ui import page

page.show(TOPIC)

st.markdown(r"""
### The idea

A line $h(x) = \theta_0 + \theta_1 x$ misses each point by a residual. The cost is half their mean
square, and each step moves every $\theta_j$ at once, a little against the slope:

$$
J(\theta) = \frac{1}{2m}\sum_{i=1}^{m}\bigl(h(x^{(i)}) - y^{(i)}\bigr)^2
\qquad
\theta_j := \theta_j - \alpha\,\frac{1}{m}\sum_{i=1}^{m}\bigl(h(x^{(i)}) - y^{(i)}\bigr)\,x_j^{(i)}
$$

**How large may α be?** $J$ is a bowl whose sharpest curvature is $\lambda_{\max}$, the largest
eigenvalue of $X^\top X/m$. Each step multiplies the error in that direction by
$1 - \alpha\lambda_{\max}$, so batch descent converges exactly when $\alpha < 2/\lambda_{\max}$.
It counts as converged once $\lVert\nabla J\rVert < 10^{-6}$.

**Fewer examples a step** make each step cheaper and its direction noisier. With a fixed α the path
ends up wandering near the optimum. The cost drawn is always over all the training rows.
""")

page.source(optimizers.gradient_descent, linear.cost_and_gradient, linear.Bowl.__call__)
