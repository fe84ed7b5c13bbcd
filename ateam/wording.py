"""Numbers, scores and lists in words, for messages, summaries and reports alike."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def share(part: float, whole: float) -> str:
    """A percentage to two digits, however small."""
    return f"{float(f'{100 * part / whole:.2g}'):f}".rstrip("0").rstrip(".") + "%"


def in_percent(metric: str) -> bool:
    return metric in ("accuracy", "balanced_accuracy")


def shown(score: float, metric: str) -> str:
    return f"{score:.1%}" if in_percent(metric) else f"{score:.3f}"


def first_few(items: Sequence[str], most: int) -> str:
    """Such as "a, b and 7 more"."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def shortened(text: str, most: int) -> str:
    """On one line, and without its middle, since long names often differ only at the end."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def encodable(text: str, encoding: str = "utf-8") -> str:
    """What the encoding lacks is spelt out with a backslash. For UTF-8 that is a lone surrogate."""
    return text.encode(encoding, "backslashreplace").decode(encoding)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """An indented table, as its lines."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def paragraphs(*parts: Sequence[str]) -> str:
    """Each part's lines as a paragraph, unless it has none."""
    return "\n\n".join("\n".join(part) for part in parts if part)
