"""Bytes to text."""

from ateam.errors import InputError

WESTERN = "cp1252"
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def decode(data: bytes, code_page: str = WESTERN) -> tuple[str, str]:
    """The text without a byte-order mark, and the codec that writes it back in the same way.

    Unicode shows itself, but a table has too few letters to tell one code page from another.
    """
    import chardet

    try:
        found = chardet.detect(
            data,
            include_encodings=(*_UNICODE, code_page),
            no_match_encoding=code_page,
            max_bytes=len(data) + 1,
            compat_names=False,
        )
        encoding = found["encoding"] or "utf-8"  # text with many control codes passes for binary
        return data.decode(encoding), encoding
    except UnicodeDecodeError:
        raise InputError(
            f"It is not text in Unicode or {code_page}. Save it as UTF-8, or name its encoding."
        ) from None
    except ValueError:
        raise InputError(f"There is no encoding {code_page!r}. An example is cp1251.") from None
