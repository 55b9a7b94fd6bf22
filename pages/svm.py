import streamlit as st

from mlviz.learn import smo, svm
from mlviz.scenes.svm import TOPIC
from mlviz.ui import page

view = page.show(TOPIC)

st.markdown(r"""
### The idea

With labels $y = \pm 1$, the margins are where $f(x) = \pm 1$, which are $2/\lVert w\rVert$ apart.
A point with $y f(x) < 1$ has **slack** $1 - y f(x)$. The SVM trades slack against width, and $C$
plays the part that $1/\lambda$ has in logistic regression:

$$
\min_{w,\,b}\; C\sum_{i=1}^{m}\max\bigl(0,\,1 - y_i f(x_i)\bigr) + \tfrac12\lVert w\rVert^2
\qquad
f(x) = \sum_{i=1}^{m}\alpha_i y_i K(x, x_i) + b
$$

**The dual** has one weight $\alpha_i$ for each example. It is never above the cost, and the two
meet at the optimum, so their **gap** says how much is left to gain:

$$
\max_{\alpha}\; \sum_i \alpha_i - \tfrac12\sum_{i,j}\alpha_i\alpha_j y_i y_j K(x_i, x_j)
\qquad 0 \le \alpha_i \le C \qquad \sum_i \alpha_i y_i = 0
$$

At the optimum $\alpha_i = 0$ outside the margin and $\alpha_i = C$ inside it. The points with
$\alpha_i > 0$ are the **support vectors**: remove any other point and nothing changes.

**SMO** changes two weights at a time, the fewest that can keep $\sum_i \alpha_i y_i = 0$. Pairs
alone zigzag near the end, so after the first 30 this solver also moves all the weights between 0
and $C$ at once, by one linear system. Above 400 rows it takes a warm start and works on the rows
most likely to move. The optimum is the same.

**Kernels:** linear $x^\top l$, polynomial $(x^\top l + c)^d$, and Gaussian
$\exp(-\lVert x - l\rVert^2/2\sigma^2)$. With the last two, widths are measured in the kernel's own
space, where the boundary is flat.
""")

page.source(*([svm.hinge] if view == "hinge" else []), smo.pair_steps)
