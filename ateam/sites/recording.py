"""Writing down what the sites learnt, sent and scored."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from ateam.errors import InputError
from ateam.results.fingerprint import settings_as_json
from ateam.results.record import Shape
from ateam.results.recording import CUT_SHORT, finite
from ateam.sites.agreement import Agreement
from ateam.sites.federation import Federation
from ateam.sites.network import Network
from ateam.sites.procedure import Learnt, scores
from ateam.sites.record import Rival, SiteRecord, SitesEstimate, SitesRecord, Travelled
from ateam.sites.scoring import Scored, margin_of, total


def record_of(
    agreement: Agreement, sites: Federation, learnt: Learnt, finished: bool, **facts: Any
) -> SitesRecord:
    """Has the sites score a finished result. `facts` are the fields that only the run knows."""
    settings, metric, layout = sites.settings, sites.crew.settings.metric, agreement.layout
    together: dict[int, Scored] = {}
    alone: dict[int, Scored] = {}
    why = CUT_SHORT
    if finished:
        why = "no site can spare a row" if settings.estimate else "not asked for"
        together = scores(sites, learnt.committee)
        with suppress(InputError):  # a site may be too small for the classifier
            alone = scores(sites, None)
    records = [
        _site_record(at, agreement, sites, learnt, together.get(at), alone.get(at))
        for at in range(len(sites.census))
    ]
    estimate = None
    if together:
        confusion = total([*together.values()], metric).confusion
        estimate = SitesEstimate(
            metric=metric,
            reduced=_overall(together, metric),
            alone=_overall(alone, metric),
            margin=margin_of(confusion, metric),
            tested_rows=round(confusion.sum()),
            confusion=confusion.tolist(),
        )
    used, classes = {name for site in records for name in site.columns}, learnt.kept[0].classes
    return SitesRecord(
        version=version("ateam"),
        finished=finished,
        table=Shape(
            rows=sum(agreement.n_rows),
            columns=len(layout.names),
            classes=len(classes),
            target=layout.target,
        ),
        sites=records,
        columns=[column.name for column in sites.columns if column.name in used],
        dropped_columns=[column.name for column in sites.columns if column.name not in used],
        travelled=_travelled(sites.network, learnt.rows_sent, range(len(records))),
        estimate=estimate,
        why_no_estimate=None if estimate else why,
        classifier=sites.crew.classifier.name,
        metric=metric,
        scaling=learnt.scaling,
        combine=learnt.combination,
        classes=[str(label) for label in classes],
        class_counts=np.sum([site.class_counts for site in records], axis=0).tolist(),
        kept_class_counts=np.sum([site.kept_class_counts for site in records], axis=0).tolist(),
        set_aside=agreement.set_aside,
        notices=agreement.notices,
        settings=settings_as_json(settings),
        **facts,
    )


def rival_of(sites: Federation, learnt: Learnt) -> Rival:
    score = _overall(scores(sites, learnt.committee), sites.crew.settings.metric)
    travelled = _travelled(sites.network, learnt.rows_sent, range(len(sites.census)))
    return Rival(score=score, travelled=travelled)


def _site_record(
    at: int,
    agreement: Agreement,
    sites: Federation,
    learnt: Learnt,
    together: Scored | None,
    alone: Scored | None,
) -> SiteRecord:
    site, kept, census = sites.network.sites[at], learnt.kept[at], sites.census[at]
    ballot, combiner = learnt.ballots.get(at), learnt.committee.combiner
    member = np.count_nonzero(learnt.rows_sent[:at])  # a site that has sent nothing has none
    has_say = len(kept) and combiner and not combiner.logits
    return SiteRecord(
        name=site.name,
        source=str(site.source) if isinstance(site.source, Path) else None,
        resource=site.resource,
        table_rows=agreement.n_rows[at],
        class_counts=census.class_counts.tolist(),
        sent_rows=sorted(learnt.sent[at].positions.tolist()),
        rows=sorted(kept.positions.tolist()),
        kept_class_counts=np.bincount(kept.labels, minlength=len(kept.classes)).tolist(),
        columns=[column.name for column in kept.columns if len(kept)],
        voted_columns=None if ballot is None else [sites.columns[each].name for each in ballot],
        weight=combiner.weights[member, 0, 0] if combiner and has_say else None,
        tested_rows=census.n_tested,
        score=finite(together.score) if together else None,
        score_alone=finite(alone.score) if alone else None,
        travelled=_travelled(sites.network, learnt.rows_sent, [at]),
    )


def _travelled(network: Network, rows_sent: Sequence[int], sites: Iterable[int]) -> Travelled:
    rows, received, sent = 0, 0, Counter[str]()
    for at in sites:
        rows, received = rows + rows_sent[at], received + network.received[at]
        sent += network.sent[at]
    return Travelled(rows=rows, bytes=sent.total(), bytes_by_content=sent, bytes_received=received)


def _overall(parts: dict[int, Scored], metric: str) -> float | None:
    return finite(total([*parts.values()], metric).score) if parts else None
