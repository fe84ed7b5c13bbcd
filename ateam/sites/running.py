"""`ateam.reduce_sites`: from the sites' tables to a result, and to its folder if one is given."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import Any

from ateam.config import read_config
from ateam.errors import InputError
from ateam.reduction.crew import Crew
from ateam.reduction.reducer import Progress
from ateam.results.folder import ResultFolder
from ateam.results.running import by_our_names
from ateam.settings import Reading
from ateam.sites.agreement import agree
from ateam.sites.federation import Federation
from ateam.sites.network import Network, Site
from ateam.sites.procedure import crew_for, learn
from ateam.sites.recording import record_of, rival_of
from ateam.sites.result import SitesResult, files_for
from ateam.sites.settings import ALL_DATA, META_LEARNING, SiteSettings
from ateam.team.runtime import open_runtime


def reduce_sites(
    sites: Sequence[Any] | Mapping[str, Any] = (),
    *,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    config: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> SitesResult:
    """Reduce each site's table apart, and combine them: what `ateam sites` does.

    A site is a file's path, a table that holds its target, or a tuple `(X, y)`; a mapping gives
    the sites names. `settings` are those of docs/sites.md, and win over the YAML file `config`.
    """
    chosen = read_config(config, SiteSettings, by_our_names(settings))
    if chosen.method == META_LEARNING:
        raise InputError(
            "Meta-learning keeps no rows, so it has no result. Give compare to score it."
        )
    if not isinstance(sites, list | tuple | Mapping):
        raise InputError("Give the sites as a list, with a file or a table for each.")
    if not sites and config:
        sites = [_anchored(Path(each), Path(config).expanduser().parent) for each in chosen.sites]
    placed, crew = _placed(sites, chosen.resources), crew_for(chosen)
    names = files_for(1 if chosen.combination == "pool" else len(placed))
    inputs = [config, *(site.source for site in placed if isinstance(site.source, Path))]
    with ResultFolder(out, names, inputs, overwrite) if out else nullcontext() as folder:
        result = _carry_out(placed, chosen, crew, progress)
        if folder:
            result.publish(folder)
    return result


def _carry_out(
    sites: list[Site], settings: SiteSettings, crew: Crew, progress: Progress | None
) -> SitesResult:
    began, comparison = monotonic(), {}
    reading = Reading(**{name: getattr(settings, name) for name in Reading.model_fields})
    with open_runtime(settings.workers, settings.ray) as runtime:
        network = Network(sites, runtime)
        agreement = agree(network, reading)
        plans, columns = agreement.plans, agreement.plans[0].columns
        federation = Federation(network, plans, columns, settings, crew, progress)
        learnt = learn(federation)
        for method in (ALL_DATA, META_LEARNING) if settings.compare else ():
            theirs = settings.but(
                method=method, columns="vote", combine=None, max_rows=None, max_columns=None
            )
            rival = Federation(Network(sites, runtime), plans, columns, theirs, crew)
            comparison[method] = rival_of(rival, learn(rival))
        with federation.stage("scoring"):
            seconds = round(monotonic() - began, 2)
            record = record_of(
                agreement, federation, learnt, comparison=comparison, seconds=seconds
            )
    combiner = learnt.committee.combiner
    return SitesResult(record, learnt.models, combiner, agreement.layout, agreement.spellings)


def _placed(given: Sequence[Any] | Mapping[str, Any], resources: Sequence[str]) -> list[Site]:
    if len(given) < 2:
        raise InputError("Give two sites or more. For one table there is `ateam reduce`.")
    if resources and len(resources) != len(given):
        raise InputError(f"There are {len(given)} sites, but resources names {len(resources)}.")
    sources = [
        _anchored(Path(each), Path()) if isinstance(each, str | PathLike) else each
        for each in (given.values() if isinstance(given, Mapping) else given)
    ]
    places: Sequence[str | None] = resources or [None] * len(sources)
    files = Counter(
        (os.path.realpath(source.expanduser()), place)
        for source, place in zip(sources, places, strict=True)
        if isinstance(source, Path)
    )
    for (path, _), times in files.items():
        if times > 1:
            raise InputError(f"The file {path} is given for {times} sites.")
    if any(isinstance(each, tuple) and len(each) != 2 for each in sources):
        raise InputError("A site given as a tuple is (X, y).")
    names = [*map(str, given)] if isinstance(given, Mapping) else _names(sources)
    return [*map(Site, names, sources, places)]


def _anchored(path: Path, folder: Path) -> Path:
    """Workers have other working folders. A `~` is left for the site's own node to expand."""
    return path if str(path).startswith("~") else (folder / path).absolute()


def _names(sources: Sequence[Any]) -> list[str]:
    """Files' names, with a number where that is needed to tell them apart."""
    names = [source.name if isinstance(source, Path) else "site" for source in sources]
    return [
        f"{name} {number}" if names.count(name) > 1 else name
        for number, name in enumerate(names, 1)
    ]
