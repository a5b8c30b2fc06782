"""Prints the figures of the page's worked examples, for tests/browser. Needs SciPy, pandas and statsmodels."""

import io
from pathlib import Path

import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

counts = [[48, 352], [74, 326], [55, 345]]
print("twice Fisher's smaller tail", 2 * stats.fisher_exact(counts[:2], alternative="less").pvalue)
print("Pearson", stats.chi2_contingency(counts)[:2])
print("exact McNemar", stats.binomtest(23, 23 + 41).pvalue)

source = (Path(__file__).parents[2] / "server/web/page/views/regress-examples.js").read_text()
rows = source[source.index("hours,tutor,passed") :].split("`")[0].split()
exams = pd.read_csv(io.StringIO("\n".join(rows)))
fit = smf.logit("passed ~ hours + tutor", exams).fit(disp=False)
print(fit.summary2(float_format="%.4g"), fit.pvalues, fit.wald_test_terms(scalar=True), sep="\n")
print(fit.get_margeff().summary())
print(smf.logit("passed ~ hours", exams).fit(disp=False).params)
