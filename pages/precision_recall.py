import streamlit as st

from mlviz.learn import metrics
from mlviz.scenes.precision_recall import TOPIC, mistakes
from mlviz.ui import page

view = page.show(TOPIC)

st.markdown(r"""
### The idea

A logistic regression is fitted and scaled on the training rows, and judged on the held-out ones.
It says yes when $h(x)$ reaches the threshold. If 5 rows in 100 are positive, always saying no is
95% accurate and finds nothing, so we count the two kinds of mistake apart:

$$
P = \frac{TP}{TP + FP} \qquad R = \frac{TP}{TP + FN} \qquad
F_1 = \frac{2PR}{P + R} = \frac{2\,TP}{2\,TP + FP + FN}
$$

**Precision** $P$ is the share of the alarms that are true; with no alarm it is undefined.
**Recall** $R$ is the share of the positives that are found. Always saying yes has $R = 1$, so the
plain mean of the two is above a half, while $F_1$ is never more than twice the smaller one.

**The ROC curve** sets recall against the share of negatives that raise an alarm. Among many
negatives a small share is still many false alarms, which only the **PR curve** shows.

**A mistake's most misleading feature** is the one that would move its score furthest towards the
right answer, if it alone had the average value of the row's own class.
""")

page.source(
    *{
        "curves": (metrics.curve, metrics.average_precision, metrics.roc_area),
        "mistakes": (mistakes.misleading_features,),
    }.get(view, (metrics.confusions, metrics.precision, metrics.recall, metrics.f1))
)
