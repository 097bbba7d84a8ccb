"""Prints the seconds that the best of three uploads takes."""

import timeit

from pyinfra import host

print(min(timeit.repeat(lambda: host.put_file(host.data.file, "big"), number=1, repeat=3)))
