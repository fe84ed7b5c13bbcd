"""Searches on a generated table, and made-up results for tests that run no agent."""

from dataclasses import replace
from functools import cache
from zlib import crc32

from ateam.memory.selection import Selection, Solution
from ateam.reduction.crew import Crew
from ateam.reduction.training import Training
from ateam.team.jobs import JobResult
from ateam.team.runtime import open_runtime
from tests.reduction.runs import settings_of
from tests.samples import blobs, table_of


@cache
def problem_of(rows=150, **given):
    training = Training(table_of(*blobs(rows, spread=1.5)), settings_of(**given))
    return training.problem(training.all_rows, "min-max", 12, rows)


def search_of(name="final", jobs=24, problem=None, **given):
    """A search of exactly so many jobs, of which the first three build the population."""
    settings = settings_of(**{"population": 3, "stop": [{"use": "jobs", "count": jobs}]} | given)
    return replace(Crew(settings).final_search(name, problem or problem_of()), job_work=300_000)


def solved(searches, workers=1, ray=None, checkpoint=None):
    with open_runtime(workers, ray, checkpoint) as runtime:
        return runtime.solve(searches)


def made_up(job):
    """A result that depends on all of its job, as a real one does."""
    chance = crc32(repr(job[1:]).encode())
    solution = Solution(Selection([job.number], [0]), chance / 2**32 / (1 + job.number))
    return JobResult(job.search, job.number, solution, 10)
