import json
import re
from html import unescape

import numpy as np
import pandas as pd

NASTY = ("</script><b>x</b><!--", "<a href=x>&lt;%{x}$y$", "{{ 7 }} 'é\" <br>")
"""Markup of HTML, plotly and jinja. Each is short enough to be shown whole."""


def nasty_table(seed=0):
    """Three classes, which the first column tells apart. Row 0 has a wrong label."""
    rng = np.random.default_rng(seed)
    labels = np.arange(120) % 3
    columns = {
        NASTY[0]: (labels * 10 + rng.normal(size=120)).round(2),
        NASTY[1]: np.array(NASTY)[labels],
        "noise": rng.normal(size=120).round(2),
    }
    labels[0] = 2
    return pd.DataFrame(columns | {NASTY[2]: np.array(NASTY)[labels]})


def text_of(folder, tag):
    """The text in the report's first such element."""
    html = (folder / "report.html").read_text("utf-8")
    return unescape(re.search(f"<{tag}>(.*?)</{tag}>", html, re.DOTALL)[1]).replace("\xa0", " ")


def record_in(folder):
    return json.loads((folder / "result.json").read_text())


def traces_of(figure):
    return {trace.name: trace for trace in reversed(figure.data)}
