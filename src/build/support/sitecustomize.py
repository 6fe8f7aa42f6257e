"""Python runs this first, in a confined program that uses `multiprocessing`.

Since Python 3.14 that starts its processes through a fork server, which needs a named socket. Where confinement refuses
one, they are spawned instead: like the server's, they inherit nothing that the program has set up.
"""

import sys

if sys.version_info >= (3, 14):
    import multiprocessing.context
    import socket

    try:
        socket.socket(socket.AF_UNIX).close()
    except PermissionError:
        # `set_start_method` would make a later call of the program's own fail.
        defaults = vars(multiprocessing.context)["_default_context"]
        defaults._default_context = multiprocessing.get_context("spawn")
