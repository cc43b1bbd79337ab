"""The system's errors in words that can be translated. Python gives them in English alone."""

import errno

from engine.text import Text

_CAUSES = {
    errno.EACCES: Text("permission denied"),
    errno.EBUSY: Text("another program is using it"),
    errno.EDQUOT: Text("your share of the disk is used up"),
    errno.EEXIST: Text("a file of that name is in the way"),
    errno.EFBIG: Text("the file is too large"),
    errno.EINVAL: Text("the system does not accept that name or request"),
    errno.EIO: Text("the disk does not answer properly"),
    errno.EISDIR: Text("it is a folder"),
    errno.ELOOP: Text("its links go round in a circle"),
    errno.ENAMETOOLONG: Text("the name is too long"),
    errno.ENOENT: Text("no such file or directory"),
    errno.ENOSPC: Text("the disk is full"),
    errno.ENOTDIR: Text("a part of the path is not a folder"),
    errno.EPERM: Text("permission denied"),
    errno.EROFS: Text("the disk is read-only"),
}


def system_cause(error: OSError) -> Text:
    """A clause, for the middle of a sentence. A rare error gets its code, which can be looked up."""
    number = error.errno or 0
    code = errno.errorcode.get(number, type(error).__name__)
    return _CAUSES.get(number) or Text("system error {code}", code=code)
