import streamlit as st

from mlviz.learn import echelon, linear, logistic_path, optimizers
from mlviz.scenes.regularization import TOPIC
from mlviz.ui import page

REGRESSION = r"""
### The idea

A high degree can follow the noise, and does so with huge weights that nearly cancel. So put a
price λ on them. The bias $\theta_0$ is never charged:

$$
J(\theta) = \frac{1}{2m}\Bigl[\sum_{i=1}^{m}\bigl(h(x^{(i)}) - y^{(i)}\bigr)^2
+ \lambda\sum_{j\ge1}\theta_j^2\Bigr]
$$

Training error can only rise with λ, so it cannot choose λ. The held-out rows can: too little
overfits, too much leaves a flat line, and the best lies between. **The errors drawn leave the
penalty out.** Having chosen λ, the held-out error flatters it; a final figure needs a test set.

**Chosen terms.** With the sum over $\theta_3$ and $\theta_4$ only, a large λ removes $x^3$ and
$x^4$ and leaves the rest free.

**Standardising** is done to each power, by the training rows, so that λ weighs them alike. θ is
reported in the data's own units. Every frame is solved exactly.
"""
CLASSIFICATION = r"""
### The same price on a classifier

With $h = g(\theta^\top x)$ over all products of the features up to the degree,

$$
J(\theta) = -\frac{1}{m}\sum_{i=1}^{m}\bigl[y^{(i)}\log h^{(i)}
+ (1 - y^{(i)})\log(1 - h^{(i)})\bigr] + \frac{\lambda}{2m}\sum_{j\ge1}\theta_j^2
$$

With little λ the boundary winds round single points and is sure of itself, which costs dearly on
held-out rows. With λ = 0 and separable rows there is no optimum at all: doubling θ always lowers
$J$. Each frame is solved by Newton's method, from its neighbour's answer. The errors drawn leave
the penalty out.
"""
DECAY = r"""
### Weight decay

The penalty adds $\frac{\lambda}{m}\theta_j$ to the gradient, so a step of descent regroups into a
shrink and the ordinary step. The bias does not shrink.

$$
\theta_j := \underbrace{\theta_j\Bigl(1 - \alpha\frac{\lambda}{m}\Bigr)}_{\text{shrink}}
\;\underbrace{-\;\frac{\alpha}{m}\sum_{i=1}^{m}\bigl(h(x^{(i)}) - y^{(i)}\bigr)x_j^{(i)}}
_{\text{gradient}}
\qquad j \ge 1
$$

The contours are those of the error alone. Descent stops short of their centre, where the two
arrows cancel. A large λ also sharpens the cost, so it needs a smaller α.
"""
EQUATION = r"""
### The regularised normal equation

Setting the gradient of the penalised cost to zero gives

$$
\theta = (X^\top X + \lambda L)^{-1}X^\top y
\qquad L = \operatorname{diag}(0, 1, \dots, 1)
$$

With fewer rows than parameters $X^\top X$ has no inverse. With any $\lambda > 0$ on every weight,
$X^\top X + \lambda L$ has one. The condition number κ, its largest eigenvalue over its smallest,
says how near to singular it is.

The solver never forms this matrix. It puts the rows $\sqrt{\lambda}\,L$ on top of $X$ and takes a
QR factorisation, which is why degree 15 keeps its digits.
"""

match view := page.show(TOPIC):
    case "classification":
        st.markdown(CLASSIFICATION)
        page.source(logistic_path.logistic_path, optimizers.newton)
    case "decay":
        st.markdown(DECAY)
        page.source(linear.decay_step, linear.cost_and_gradient)
    case _:
        st.markdown(EQUATION if view == "equation" else REGRESSION)
        page.source(linear.least_squares, echelon.damped)
