"""Structured logs. They are silent until a program gives the `ateam` logger a handler."""

import logging
from typing import Any

LOGGER = logging.getLogger("ateam")


def log(event: str, **facts: Any) -> None:
    """Record a step of the work."""
    if LOGGER.isEnabledFor(logging.INFO):
        import structlog  # slow to import, and most runs log nothing

        renderer = structlog.processors.LogfmtRenderer(key_order=["event"])
        structlog.wrap_logger(LOGGER, processors=[renderer]).info(event, **facts)
