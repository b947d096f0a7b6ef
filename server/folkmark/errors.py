"""The errors whose messages are written for users."""


class FolkmarkError(Exception):
    """A refusal that every interface shows as it is."""


class InvalidInputError(FolkmarkError):
    """A value that cannot be accepted, with the field that holds it."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class NotFoundError(FolkmarkError):
    """Something that does not exist, or that the asker may not know of."""

    def __init__(self, message: str = "Not found.") -> None:
        super().__init__(message)


class TooManyAttemptsError(FolkmarkError):
    """A rate limit was reached."""

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
