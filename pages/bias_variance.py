import streamlit as st

from mlviz.learn import learning_curve, linear, validation
from mlviz.scenes.bias_variance import TOPIC, diagnosis, remedies
from mlviz.ui import page

view = page.show(TOPIC)

st.markdown(r"""
### The idea

The model is a polynomial: least squares for a number, logistic regression for two classes (by at
most 60 steps of Newton's method). It is fitted and scaled on the **training** rows.
The held-out rows are half for **validation**, which chooses the degree and λ, and half for the
**test**, which judges that choice once. Reported errors leave out the penalty.
Over many training sets, with $\bar h$ the average fit and $f$ the truth,

$$
\mathbb{E}\bigl[(h(x) - y)^2\bigr] =
\underbrace{\bigl(\bar h(x) - f(x)\bigr)^2}_{\text{bias}^2}
+ \underbrace{\mathbb{E}\bigl[(h(x) - \bar h(x))^2\bigr]}_{\text{variance}}
+ \underbrace{\mathbb{E}\bigl[(y - f(x))^2\bigr]}_{\text{noise}}
$$

| Diagnosis | Training error | Validation error | What may help |
|---|---|---|---|
| High bias | above what is within reach | close to it | more features, polynomial terms, λ down |
| High variance | low | far above it | more data, fewer features, λ up |

**What is within reach?** On generated curves it is the error of the true function. On other data
it is the lowest validation error of this model and of a few plain polynomials, which a better kind
of model may beat: if you know a fairer figure, give it under *More settings*.
""")

page.source(
    *{
        "learning": (learning_curve.growing_fits, diagnosis.diagnose),
        "refits": (validation.bias_and_variance,),
        "remedies": (diagnosis.diagnose, remedies.prescription),
        "split": (validation.queues, validation.split),
    }.get(view, (linear.least_squares, diagnosis.diagnose))
)
