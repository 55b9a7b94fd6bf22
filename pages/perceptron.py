import streamlit as st

from mlviz.learn import perceptron
from mlviz.scenes.perceptron import TOPIC
from mlviz.ui import page

view = page.show(TOPIC)

if view == "bound":
    st.markdown(r"""
### Why PLA halts

Let $R$ be the length of the longest $x$, and suppose that a unit vector $w^*$ has
$y\,w^{*\top}x \ge \rho > 0$ for every example. Both count $x_0 = 1$, so ρ is at most half the
gap that you see in the plane. An update on a mistake gives

$$
w^{*\top}(w + yx) \ge w^{*\top}w + \rho
\qquad
\lVert w + yx\rVert^2 \le \lVert w\rVert^2 + R^2
$$

So after $t$ updates from $w = 0$, $\;\rho t \le w^{*\top}w \le \lVert w\rVert \le R\sqrt t$, which
is possible only while $t \le R^2/\rho^2$. The bound holds in any order, and does not mention how
many examples there are. From another start, both lines begin at that start's values.
""")
    page.source(perceptron.pla, perceptron.most_updates)
elif view == "staircase":
    st.markdown(r"""
### Why not descend the error?

The boundary turns about the mean of the data, with $w = (\cos a, \sin a)$. The number of mistakes

$$
E(a) = \sum_{i=1}^{m}\bigl[\,y^{(i)}w^\top x^{(i)} \le 0\,\bigr]
$$

changes only when the line crosses a point. Everywhere else $dE/da = 0$, so gradient descent stays
wherever it starts. The perceptron uses one mistake in place of a gradient; logistic regression
replaces each step with the smooth $\log(1 + e^{-y\,w^\top x})$.
""")
    page.source(perceptron.mistakes_by_angle, perceptron.turning_points)
else:
    st.markdown(r"""
### The idea

With labels $y = \pm 1$ and $x_0 = 1$, the perceptron predicts the sign of $w^\top x$. The
perceptron learning algorithm (PLA) finds a mistake and corrects it:

$$
\text{if}\quad y\,w^\top x \le 0 \qquad\text{then}\quad w := w + y\,x
$$

That raises $y\,w^\top x$ by $\lVert x\rVert^2$ for this example, whatever it does to the others.
The arrows show $w_1$ and $w_2$, which point across the boundary; the bias $w_0$ changes by $y$.

**It halts exactly when the data can be separated.** If not, there are a few points whose two
classes' convex hulls meet. They are boxed, and one of them is always wrong.

**The pocket** holds a second vector. PLA goes on updating the first, and the pocket takes a copy
whenever that has strictly fewer mistakes.
""")
    page.source(perceptron.pla, perceptron.pocket)
