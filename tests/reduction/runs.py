"""Running the procedure on generated tables."""

from ateam.reduction.crew import Crew
from ateam.reduction.estimate import estimate
from ateam.reduction.reducer import Reducer
from ateam.reduction.training import Training
from ateam.settings import Settings
from ateam.team.runtime import open_runtime


def settings_of(**given):
    return Settings.of(**{"effort": "fast", "workers": 1, **given})


def reduced(table, **given):
    settings = settings_of(**given)
    crew, training = Crew(settings), Training(table, settings)
    with open_runtime(settings.workers, settings.ray) as runtime:
        return Reducer(training, crew, runtime, seconds=settings.time).run()


def estimated(table, **given):
    settings = settings_of(**given)
    with open_runtime(settings.workers) as runtime:
        return estimate(Training(table, settings), Crew(settings), runtime)
