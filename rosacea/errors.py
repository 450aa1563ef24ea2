"""The one error that users are meant to read."""


class RosaceaError(ValueError):
    """Bad input or a wrong call. The message names the cause and is shown as it is."""
