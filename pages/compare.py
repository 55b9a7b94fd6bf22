import streamlit as st

from mlviz.learn import validation
from mlviz.scenes.compare import TOPIC, sweep
from mlviz.ui import page

if page.show(TOPIC) == "sweep":
    st.markdown(r"""
### Choosing settings without fooling yourself

The training rows are dealt into $k$ folds with the same mix of classes. A pair of settings is
fitted $k$ times, each time without one fold, and scored on that fold:

$$
\text{CV} = \frac{1}{k}\sum_{f=1}^{k} \text{accuracy on fold } f \text{ of the fit to the others}
$$

The best of many scores is partly luck, so it tends to flatter the winner. That is why the **test
rows** are set aside first, and score one model, once. Of cells that tie, the one with the best
neighbours wins. Standardising is learned inside each fit, and each small picture is the fit without
fold 1. A click opens that cell's settings on the model's own page, with all the training rows.
""")
    page.source(validation.k_fold, sweep.run_sweep)
else:
    st.markdown(r"""
### The same rows, five answers

| Model | It minimises | Its boundary |
|---|---|---|
| Perceptron, with a pocket | the number of mistakes | a line |
| Logistic regression, by Newton | $\log(1 + e^{-yz})$ and a penalty | a line, or a polynomial |
| Linear SVM | $\max(0, 1 - yz)$, with $C$ as $1/\lambda$ | the line with the widest margin |
| Gaussian SVM | the same, on bumps of width $\sigma$ | any smooth curve |
| Network, by Adam | $\log(1 + e^{-yz})$, through hidden layers | a curve made of a few bent lines |

Each is trained by the code of its own page. The training set grows by adding rows, keeping the mix
of classes. With $v$ validation rows, an accuracy $p$ is uncertain by about $\sqrt{p(1-p)/v}$,
or 4 points for 90% of 60 rows, so small gaps decide nothing. Fit times are measured, so they vary.
""")
    page.source(validation.interleave)
