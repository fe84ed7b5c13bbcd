"""The course of the search, and what each agent gave to it."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from ateam.report.drawing import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    LONGEST_TICK,
    axis,
    bars,
    drawing,
    literal,
    scatter,
)
from ateam.report.page import Section
from ateam.results.record import Contribution, History

MOST_JOBS = 1000


def search(history: History, team: Mapping[str, Contribution]) -> Section | None:
    costs = {job: cost for job, cost in enumerate(history.cost) if cost is not None}
    if len(costs) < 2:
        return None
    best = history.best_cost
    records = [job for job in costs if job == 0 or best[job] != best[job - 1]]
    jobs = sorted({*_thinned(records), *_thinned(list(costs))})
    line = [*_thinned(records), len(best) - 1]
    traces = [
        scatter("best so far", [job + 1 for job in line], [best[job] for job in line], [])
        | {
            "mode": "lines",
            "line": {"shape": "hv", "color": INK, "width": 1.5},
            "hoverinfo": "skip",
        }
    ]
    looks = {None: GREY} | dict(zip(team, cycle(COLOURS)))
    for agent, colour in looks.items():
        own = [
            job
            for job in jobs
            if (history.agent[job] == agent if agent else history.agent[job] not in team)
        ]
        hover = [
            f"job {job + 1}: {literal(history.agent[job], LONGEST_TICK)}<br>cost {costs[job]:.5g}"
            for job in own
        ]
        marker = {
            "color": colour,
            "size": [12 if job in records else 7 for job in own],
            "opacity": 0.9,
        }
        name = literal(agent or "first selections", LONGEST_TICK)
        traces += [
            scatter(name, (job + 1 for job in own), map(costs.get, own), hover, marker=marker)
        ] * bool(own)
    caption = (
        "Each mark is one job of the final search, and a large one set a record. Cost is the "
        "search's own loss plus a price for size: lower is better."
    )
    if len(jobs) < len(costs):
        caption += f" {len(jobs):,} of the {len(costs):,} jobs are drawn."
    figure = drawing(
        traces, xaxis=axis("job"), yaxis=axis("cost"), legend={"itemsizing": "constant"}
    )
    return Section("search", "The search over time", caption, figure)


def agents(team: Mapping[str, Contribution]) -> Section | None:
    if not any(agent.jobs for agent in team.values()):
        return None
    names = sorted(team, key=lambda name: -team[name].improvements)
    series = {
        "jobs": [team[name].jobs for name in names],
        "improvements": [team[name].improvements for name in names],
    }
    caption = (
        "Over all the searches but the estimate's. A job is an improvement if it bettered the "
        "selection that it was given. Agents that pay off get more jobs."
    )
    figure = bars(names, series, (GREY, BLUE), "jobs", ",")
    figure["layout"]["xaxis"]["nticks"] = min(max(series["jobs"]) + 1, 6)  # no half jobs
    return Section("agents", "What each agent did", caption, figure)


def _thinned(jobs: list[int]) -> list[int]:
    """At most MOST_JOBS, evenly spread, with the first and the last."""
    return [jobs[at] for at in np.linspace(0, len(jobs) - 1, min(len(jobs), MOST_JOBS), dtype=int)]
