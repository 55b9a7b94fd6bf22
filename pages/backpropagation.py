import streamlit as st

from mlviz.learn import gradient_check, network
from mlviz.scenes.backpropagation import TOPIC
from mlviz.ui import page

view = page.show(TOPIC)

if view == "example":
    st.markdown(r"""
### The idea

$\Theta_{ij}^{(l)}$ is the weight from unit $j$ of layer $l$ to unit $i$ of the next; unit 0 is the
bias. A unit's $\delta$ is $\partial J/\partial z$, and the chain rule gives each layer's from the
one after it:

$$
z^{(l+1)} = \Theta^{(l)} a^{(l)} \qquad a^{(l+1)} = g\bigl(z^{(l+1)}\bigr) \qquad
\delta^{(L)} = a^{(L)} - y \qquad
\delta^{(l)} = \bigl(\Theta^{(l)\top}\delta^{(l+1)}\bigr)_{j \ge 1} \odot g'\bigl(z^{(l)}\bigr)
$$

$$
\Delta^{(l)} \mathrel{+}= \delta^{(l+1)} a^{(l)\top} \qquad
D_{ij}^{(l)} = \tfrac1m\Delta_{ij}^{(l)} + \tfrac{\lambda}{m}\Theta_{ij}^{(l)}\,[j \ge 1] \qquad
\Theta := \Theta - \alpha D
$$

**Checking homework.** Type the inputs, the targets and the weights, in the order of the table. If
your course puts squared error on a sigmoid output, choose that under *More settings*: then
$\delta^{(L)}$ has a factor $g'$ too.
""")
    page.source(network.forward, network.backward, network.Network.cost_and_gradient)
elif view == "gates":
    st.markdown(r"""
### The idea

A neuron computes $h = g(\theta_0 + \theta_1 x_1 + \theta_2 x_2)$, and says 1 when $h \ge 0.5$.
Since $g(10) \approx 1$ and $g(-10) \approx 0$, large weights make it a logic gate, whose boundary
is the straight line $\theta_0 + \theta_1 x_1 + \theta_2 x_2 = 0$.

**Why XOR needs a hidden layer.** For any weights, $z(0,0) + z(1,1) = z(0,1) + z(1,0)$. XOR asks
for both terms on the left to be negative and neither on the right, which cannot be. Three neurons
can do it: $x_1 \text{ XOR } x_2 = (x_1 \text{ OR } x_2) \text{ AND } (x_1 \text{ NAND } x_2)$.
""")
    page.source(network.forward)
else:
    st.markdown(r"""
### The idea

A wrong gradient often still lowers the cost, so a slip can go unseen. The cost itself gives a slow
but independent second opinion, one weight at a time:

$$
n_j = \frac{J(\theta + \varepsilon e_j) - J(\theta - \varepsilon e_j)}{2\varepsilon} \qquad
\text{relative error} = \frac{\lVert D - n\rVert}{\lVert D\rVert + \lVert n\rVert}
$$

Curvature puts an error of order $\varepsilon^2$ into $n$, and rounding one of order
$10^{-16}/\varepsilon$, so a right gradient gives a V. A slip gives a floor that no $\varepsilon$
gets under. Two slopes agree here if they differ by less than a millionth of the steepest.
Always check with $\lambda > 0$ and $m > 1$: some slips change nothing otherwise.
""")
    page.source(gradient_check.numerical_gradient, gradient_check.relative_error)
