import streamlit as st

from mlviz.learn import echelon, features, linear, optimizers, work
from mlviz.scenes.linear_regression import TOPIC
from mlviz.ui import page

FIT = r"""
### The idea

Put each example in a row of $X$, with $x_0 = 1$ in front. Then one product gives every prediction,
and another gives the whole gradient. $L = \operatorname{diag}(0, 1, \dots, 1)$ spares the bias:

$$
J(\theta) = \frac{1}{2m}\Bigl[\lVert X\theta - y\rVert^2 + \lambda\sum_{j\ge1}\theta_j^2\Bigr]
\qquad
\theta := \theta - \frac{\alpha}{m}\bigl[X^\top(X\theta - y) + \lambda L\theta\bigr]
$$

**A higher degree** adds products of features, such as $x_1^2$ and $x_1x_2$, as more columns.
The fit bends, but it is still linear in θ, so $J$ is still a bowl.

**Standardising** is done to each column after the powers are taken, by the training rows alone.
θ is reported in the data's own units; λ is charged on the standardised θ.
"""
SCALING = r"""
### Why scaling helps

The Hessian of $J$ is $X^\top X/m$. Its largest eigenvalue limits α, and its smallest sets the pace
along the valley floor, so the steps needed grow with their ratio, the condition number κ:

$$
\kappa = \frac{\lambda_{\max}}{\lambda_{\min}}
\qquad
\text{error along the floor} \propto \Bigl(1 - \frac{1}{\kappa}\Bigr)^{t}
\text{ at } \alpha = \frac{1}{\lambda_{\max}}
\qquad
x_j := \frac{x_j - \mu_j}{s_j}
$$

Giving every feature mean 0 and deviation 1 makes the bowl nearly round, unless features are
correlated. With λ = 0 the best fit is the same either way. Newton's method uses the curvature
itself, and has no need of scaling: try it.
"""
NORMAL = r"""
### The normal equation

At the bottom of the bowl the gradient is zero, and that is a linear system in θ:

$$
X^\top(X\theta - y) + \lambda L\theta = 0
\quad\Longrightarrow\quad
\theta = (X^\top X + \lambda L)^{-1}X^\top y
\qquad L = \operatorname{diag}(0, 1, \dots, 1)
$$

**When $X^\top X$ is singular**, because a column repeats others or there are too few rows, some
change of θ alters no prediction, and the bowl is a trough. The pseudo-inverse gives the shortest
of the best, $\theta = X^{+}y$, which is also where gradient descent from 0 ends. Any $\lambda > 0$
adds curvature along the trough, and leaves one answer.

**The formula is for reading.** Forming $X^\top X$ squares the condition number and can lose every
digit, so the answer here comes from a QR factorisation of $X$.
"""
WORK = r"""
### Which to use

With $p = n + 1$ parameters, the leading terms of the multiply-adds are

$$
\text{normal equation: } \tfrac{1}{2}mp^2 + \tfrac{1}{6}p^3
\qquad
\text{descent, } k \text{ steps: } 2kmp
$$

On many rows they are equal near $n = 4k$. Below that, solve: there is no α to choose and nothing
to wait for. Far above it, $X^\top X$ may not even fit in memory. The counts are for the formula
as written; solving by QR takes about twice as many, and keeps more digits.
"""

match page.show(TOPIC):
    case "fit":
        st.markdown(FIT)
        page.source(optimizers.gradient_descent, linear.cost_and_gradient, linear.least_squares)
    case "scaling":
        st.markdown(SCALING)
        page.source(features.fit_scaler, optimizers.gradient_descent, linear.Bowl.steps_needed)
    case "work":
        st.markdown(WORK)
        page.source(work.normal_equation_work, work.descent_work)
    case _:
        st.markdown(NORMAL)
        page.source(linear.least_squares, echelon.Folded.of, echelon.shortest, echelon.damped)
