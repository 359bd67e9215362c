"""`python -S -m kernel CERT.json ...`, for a copy of this folder that stands alone."""

import sys

from .checker import check
from .errors import KernelError, TooLarge
from .limits import MAX_CERTIFICATE_CHARACTERS
from .summary import summary


def check_file(path: str) -> int:
    try:
        with open(path, encoding="utf-8-sig") as file:
            checked = check(file.read(MAX_CERTIFICATE_CHARACTERS + 1))
    except (OSError, UnicodeDecodeError, TooLarge) as error:
        print(f"{path}: error: {error}", file=sys.stderr)
        return 2
    except KernelError as error:
        print(f"{path}: invalid: {error}")
        return 1
    except Exception as error:  # uncaught, it would exit with 1, as an invalid certificate does
        print(f"{path}: internal error: {error!r}", file=sys.stderr)
        return 2
    print(f"{path}: proved\n{summary(checked)}")
    return 0


if __name__ == "__main__":
    if not sys.argv[1:]:
        print("usage: python -m kernel CERT.json ...", file=sys.stderr)
    sys.exit(max(map(check_file, sys.argv[1:]), default=2))
