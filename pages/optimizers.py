import streamlit as st

from mlviz.learn import line_search, optimizers
from mlviz.scenes.optimizers import TOPIC
from mlviz.ui import page

view = page.show(TOPIC)

if view == "search":
    st.markdown(r"""
### How far to go

Once a direction $d$ is chosen, the cost along it is a curve $\varphi(t) = J(\theta + t\,d)$. The
**strong Wolfe conditions** accept a length that lowers the cost enough and flattens the slope:

$$
\varphi(t) \le \varphi(0) + c_1\,t\,\varphi'(0)
\qquad
\lvert\varphi'(t)\rvert \le c_2\,\lvert\varphi'(0)\rvert
$$

with $c_1 = 10^{-4}$. The first rules out a step that is too long, the second one that is too short.
After a rejection, the next trial is the lowest point of the cubic that matches $\varphi$ and
$\varphi'$ at two earlier ones. A smaller $c_2$ buys a better step with more evaluations.
""")
    page.source(line_search.strong_wolfe)
elif view == "curvature":
    st.markdown(r"""
### Learning the curvature

Near $\theta$, the places where the curvature adds the same amount to $J$ form an ellipse,
$d^\top H d = \text{constant}$. Newton's method computes $H$. BFGS only keeps an estimate $B$ of
$H^{-1}$, starting from $B = I$, and corrects it after each step $s$ that changed the gradient by
$y$, so that $By = s$:

$$
B := (I - \rho\,s y^\top)\,B\,(I - \rho\,y s^\top) + \rho\,s s^\top
\qquad \rho = \frac{1}{y^\top s}
$$

Its ellipse is $d^\top B^{-1} d = $ the same constant. $B$ learns only along the directions walked,
so BFGS can converge before the two agree everywhere.
""")
    page.source(optimizers.bfgs)
elif view == "starts":
    st.markdown(r"""
### Where you start decides where you end

Every method here looks only at the ground under its feet, so it finds *a* minimum, and perhaps not
the deepest. The starts that lead to one minimum are its **basin**. The four wells are

$$
J = \theta_0^4 - 2\theta_0^2 + 0.3\,\theta_0 + \theta_1^4 - 2\theta_1^2 + 0.15\,\theta_1
+ 0.5\,\theta_0\theta_1
$$

Momentum and long line-search steps can cross a ridge, which breaks the basins up. The linear and
logistic costs are convex and have a single basin; a neural network's cost has many.
""")
    page.source(optimizers.gradient_descent, optimizers.momentum)
else:
    st.markdown(r"""
### Seven ways downhill

| Method | Step, with $g = \nabla J(\theta)$ | What it needs |
|---|---|---|
| Gradient descent | $-\alpha g$ | $\alpha$ |
| Momentum | $v := 0.9\,v - \alpha g$ | $\alpha$ |
| Adam | $-\alpha\,\hat m/\sqrt{\hat v}$, from running means of $g$ and $g^2$ | $\alpha$ |
| Newton | along $-H^{-1}g$ | the $n \times n$ Hessian, solved at each step |
| Conjugate gradient (CG) | along $d := -g + \beta d$ | one more vector |
| BFGS | along $-Bg$, where $B$ learns $H^{-1}$ | an $n \times n$ matrix |
| L-BFGS | the same, from the last 10 steps | 20 vectors |

The last four have no learning rate: a line search picks each length, at the price of more
evaluations a step. A run has converged once $\lVert\nabla J\rVert < 10^{-6}$.
""")
    page.source(*optimizers.METHODS.values())
