"""Errors that are the user's to fix, and so are shown without a traceback."""


class TilegameError(Exception):
    """The message is one plain sentence that names the cause."""


class IllegalMoveError(TilegameError):
    """A move that the rules forbid."""


def excerpt(value: object, limit: int = 40) -> str:
    """Quote untrusted input in a message, cut to a readable length."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 3] + "..."


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    """Refuse a number outside its limits, and NaN. None stands for an option left out."""
    if value is not None and not low <= value <= high:
        raise TilegameError(f"{name} must be from {low:,} to {high:,}, not {excerpt(value)}")
