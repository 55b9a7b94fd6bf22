import streamlit as st

from mlviz.learn import multiclass
from mlviz.scenes.multiclass import TOPIC
from mlviz.ui import page

if page.show(TOPIC) == "count":
    st.markdown(r"""
### Many small problems, or a few large ones

With $K$ classes of $r$ rows each:

| | classifiers | rows in each | balance | rows in all |
|---|---|---|---|---|
| One-vs-all | $K$ | $Kr$ | $1 : K - 1$ | $K^2 r$ |
| One-vs-one | $K(K-1)/2$ | $2r$ | $1 : 1$ | $K(K-1)\,r$ |

The totals are nearly the same. So when training grows faster than the number of rows, as it does
for a kernel SVM, one-vs-one trains sooner. It has more classifiers to store and to ask.
""")
    page.source(multiclass.one_vs_all, multiclass.one_vs_one)
else:
    st.markdown(r"""
### The idea

**One-vs-all** trains $K$ classifiers, each of one class against the rest, and predicts
$\arg\max_k h_k(x)$. They are trained apart, so their outputs do not sum to 1, and each sees far
more negatives than positives. Where it is hatched, none of them says yes, or several do.

**One-vs-one** trains $K(K-1)/2$ classifiers, each on two classes only, and the class with most
votes wins. Where it is hatched the votes are tied, and the larger sum of scores decides:

$$
\text{votes}_k = \sum_{l \ne k}\bigl[z_{kl}(x) > 0\bigr]
\qquad
\text{score sum}_k = \sum_{l \ne k} z_{kl}(x), \qquad z_{lk} = -z_{kl}
$$

Underneath is logistic regression solved by Newton's method, a perceptron with a pocket, or a linear
support vector machine. A classifier whose turn has not come scores 0 everywhere.
""")
    page.source(multiclass.tally_all, multiclass.tally_pairs, multiclass.decide)
