"""The errors that users are meant to see."""

import errno


class TeikeiError(Exception):
    """A fault in the input or the set-up. The message names the file, the cause and what to do next."""


class NotFound(TeikeiError):
    """What was asked for does not exist."""


class Conflict(TeikeiError):
    """The request is sound, but the store's state forbids it."""


class Invalid(TeikeiError):
    """The request, or a file that it names, is faulty."""


class Unavailable(TeikeiError):
    """Redis, the workers or the store can't be used just now. The same request may succeed later."""


def explained(error: Exception) -> str:
    """One line for a user."""
    if isinstance(error, MemoryError):
        return "Out of memory. Give Teikei more, or fewer processes with TEIKEI_WORKERS, then try again."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{error.filename or 'A file'} can't be written: {error.strerror}. Free some space, then try again."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) if isinstance(error, TeikeiError | OSError) else repr(error)
