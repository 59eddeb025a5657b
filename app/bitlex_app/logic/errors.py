"""Maps every error to one sentence that tells the user what to do next."""

import errno
import sqlite3

from bitlex import BitlexError

_NO_ROOM = "There is no room left on this device, so free some space and try again."
_MISSING = "That file or folder does not exist, so check its name and try again."
_FORBIDDEN = "The app is not allowed to use that file or folder, so pick another."
_NO_FILE = "That is not the name of a file, so pick another."
_BY_ERRNO = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), _NO_ROOM),
    **dict.fromkeys((errno.ENOENT, errno.ENOTDIR, errno.EEXIST), _MISSING),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), _FORBIDDEN),
    **dict.fromkeys((errno.EISDIR, errno.ENAMETOOLONG, errno.EINVAL), _NO_FILE),
}
_UNSAVED = "Your notes could not be read or saved, so check this device's storage and try again."
UNEXPECTED = "Something went wrong, so try again, or restart the app if it keeps happening."


class UserError(BitlexError):
    """An error whose message is written for the user."""


def user_message(error: BaseException) -> str:
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0, UNEXPECTED)
    if isinstance(error, sqlite3.Error):
        full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        return _NO_ROOM if full else _UNSAVED
    return user_message(error.__cause__) if error.__cause__ else UNEXPECTED
