"""Bytes to text."""

from ateam.errors import InputError


def decode(data: bytes) -> tuple[str, str]:
    """The text without a byte-order mark, and the codec that writes it back in the same way."""
    encoding = "utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8"
    try:
        if data.count(0, 0, 100) < 4:  # UTF-16 without a mark can pass for UTF-8
            return data.decode(encoding), encoding
    except UnicodeDecodeError:
        pass
    from charset_normalizer import from_bytes

    if (match := from_bytes(data).best()) is None:
        raise InputError("It is not text in a known encoding.")
    return str(match), match.encoding
