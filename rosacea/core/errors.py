"""The one error that users are meant to read."""


class RosaceaError(ValueError):
    """Bad input or a wrong call. The message names the cause and is shown as it is.

    Examples
    --------
    >>> import rosacea
    >>> try:
    ...     rosacea.train("nowhere")
    ... except rosacea.RosaceaError as error:
    ...     print(error)
    There is no folder or ZIP file nowhere.
    """

    def __init__(self, cause: str, *, python: str = "", command: str = "", page: str = "") -> None:
        """Where the remedy differs by interface, each gets its own. `str` gives Python's."""
        super().__init__(f"{cause} {python}".strip())
        self.for_command, self.for_page = f"{cause} {command}".strip(), f"{cause} {page}".strip()


def require(name: str, value: object, kind: type | tuple[type, ...], wanted: str) -> None:
    """Tell a caller that an argument is of the wrong kind."""
    if not isinstance(value, kind):
        raise RosaceaError(f"{name} must be {wanted}, not this {type(value).__name__}.")


def missing_extra(what: str, extra: str) -> RosaceaError:
    return RosaceaError(
        f'{what} needs the {extra} extra. In a clone of the project, run: pip install ".[{extra}]"'
    )


def download_failure(error: Exception) -> str:
    """A sentence for a download that failed."""
    if status := getattr(error, "code", None):
        return f"The server answered {status}."
    if reason := getattr(error, "reason", None):
        return f"There is no connection ({getattr(reason, 'strerror', None) or reason})."
    return f"{getattr(error, 'strerror', None) or 'It arrived damaged, or stopped arriving'}."
