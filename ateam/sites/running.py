"""`ateam.reduce_sites`: from the sites' tables to a result, and to its folder if one is given."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import Any

from ateam.config import read_config
from ateam.errors import InputError
from ateam.reduction.crew import Crew
from ateam.reduction.reducer import Progress
from ateam.results.fingerprint import deciding
from ateam.results.resuming import held, saved_in
from ateam.results.running import by_our_names
from ateam.settings import Reading
from ateam.sites.agreement import agree
from ateam.sites.answering import hash_here
from ateam.sites.federation import Federation
from ateam.sites.journal import Replies
from ateam.sites.network import Network, Site
from ateam.sites.procedure import Learner, Learnt, crew_for
from ateam.sites.record import Rival
from ateam.sites.recording import record_of, rival_of
from ateam.sites.result import SitesResult, files_for
from ateam.sites.settings import ALL_DATA, META_LEARNING, SiteSettings
from ateam.team.runtime import Runtime, open_runtime


def reduce_sites(
    sites: Sequence[Any] | Mapping[str, Any] = (),
    *,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    config: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> SitesResult:
    """Reduce each site's table apart, and combine them: what `ateam sites` does.

    A site is a file's path, a table that holds its target, or a tuple `(X, y)`; a mapping gives
    the sites names. `settings` are those of docs/sites.md, and win over the YAML file `config`.
    With `out`, the run keeps a checkpoint in that folder and saves its result there.

    An exception that cuts the search short has the best so far, or None, as its `result`.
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
    with (
        held(out, names, inputs, overwrite, resume) as folder,
        open_runtime(chosen.workers, chosen.ray) as runtime,
    ):
        run = _Run(placed, chosen, crew, runtime, progress)
        return saved_in(folder, run.carry_out, Replies, run.fingerprint, crew.classifier)


class _Run:
    """Building one reads every site's table, which a resumed run therefore does again."""

    def __init__(
        self,
        sites: list[Site],
        settings: SiteSettings,
        crew: Crew,
        runtime: Runtime,
        progress: Progress | None,
    ) -> None:
        self._runtime, self._began, network = runtime, monotonic(), Network(sites, runtime)
        reading = Reading(**{name: getattr(settings, name) for name in Reading.model_fields})
        self._agreement = agree(network, reading)
        self._plans = plans = self._agreement.plans
        self._sites = Federation(network, plans, plans[0].columns, settings, crew, progress)
        hashes = network.ask(hash_here, {at: [plan] for at, plan in enumerate(plans)})
        names = [site.name for site in sites]
        data = {f"the data of {name}": each for name, each in zip(names, hashes, strict=True)}
        self.fingerprint = {"sites": names} | data | deciding(settings)

    def carry_out(self, journal: Replies | None) -> SitesResult:
        sites, learner = self._sites, Learner(self._sites)
        sites.network.journal = journal
        try:
            with self._runtime:  # the workers end before anything is saved
                learnt = learner.run()
                rivals = (ALL_DATA, META_LEARNING) if sites.settings.compare else ()
                comparison = {method: self._rival(method) for method in rivals}
                with sites.stage("scoring"):
                    return self._result(learnt, comparison, finished=True)
        except BaseException as error:
            vars(error)["result"] = None
            with suppress(InputError):  # the rows so far may be too few for the classifier
                if not isinstance(error, InputError) and (best := learner.best_so_far()):
                    vars(error)["result"] = self._result(best, {}, finished=False)
            raise

    def _rival(self, method: str) -> Rival:
        """It has no journal, which would hold every training row."""
        ours = self._sites
        theirs = ours.settings.but(
            method=method, columns="vote", combine=None, max_rows=None, max_columns=None
        )
        network = Network(ours.network.sites, self._runtime)
        sites = Federation(network, self._plans, ours.columns, theirs, ours.crew)
        return rival_of(sites, Learner(sites).run())

    def _result(self, learnt: Learnt, comparison: dict[str, Rival], finished: bool) -> SitesResult:
        agreement, combiner = self._agreement, learnt.committee.combiner
        record = record_of(
            agreement,
            self._sites,
            learnt,
            finished,
            comparison=comparison,
            fingerprint=self.fingerprint,
            seconds=round(monotonic() - self._began, 2),
        )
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
