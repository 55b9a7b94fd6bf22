import streamlit as st

from mlviz.learn import network
from mlviz.scenes.neural_network import TOPIC
from mlviz.ui import page

view = page.show(TOPIC)

IDEAS = {
    "network": r"""
Each unit is a small logistic regression on the layer before it. The first layer can only draw
straight lines; later layers combine those into curves. In a square, orange is a high output and
blue a low one. The weights on the edges are those being trained: on standardised inputs, if
standardising is on.
""",
    "hidden": r"""
The output unit is plain logistic regression on the last hidden layer. With two units there, that
layer is a plane that can be drawn. Training stretches and folds the grey grid until a straight
line parts the classes; carried back to the inputs, that line is the curved boundary.
""",
    "digits": r"""
A hidden unit has one weight for each of the 64 pixels, so its weights make a picture of what it
looks for, each on its own colour scale. The ten outputs are separate sigmoids, and need not sum
to 1. The digits are from E. Alpaydin and C. Kaynak's *Optical Recognition of Handwritten Digits*
(UCI Machine Learning Repository, CC BY 4.0), in the copy that scikit-learn bundles.
""",
}
FORMULAS = r"""
$$
z^{(l+1)} = \Theta^{(l)} a^{(l)} \qquad a^{(l+1)} = g\bigl(z^{(l+1)}\bigr) \qquad a_0^{(l)} = 1
$$

$$
J(\Theta) = -\frac{1}{m}\sum_{i=1}^{m}\sum_{k=1}^{K}\Bigl[y_k^{(i)}\log h_k^{(i)}
+ \bigl(1 - y_k^{(i)}\bigr)\log\bigl(1 - h_k^{(i)}\bigr)\Bigr]
+ \frac{\lambda}{2m}\sum_{l,\,i,\,j \ge 1}\bigl(\Theta_{ij}^{(l)}\bigr)^2
$$

Two classes need one sigmoid output, and more need one each. To predict a number, the output is
$z$ itself and the loss is $\frac12(h - y)^2$; standardising then covers $y$ too, and the loss is
reported in $y$'s own units. The L1 penalty is $\frac{\lambda}{m}\sum|\Theta|$. The loss curves
leave the penalty out. The gradient comes from backpropagation, which the next page does in numbers.
"""

st.markdown(f"### The idea\n{IDEAS[view]}{FORMULAS}")

page.source(network.forward, network.backward, network.Network.cost_and_gradient)
