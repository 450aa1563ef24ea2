"""Does once the slow work that many tests repeat, and whose result depends on its input alone.

A graph takes a second to open and 25 ms a photo, and dozens of tests measure the demo set.
Servers and commands that run in their own processes get none of this.
"""

import hashlib
from functools import cache, lru_cache

from rosacea.core import runtime
from rosacea.datasets import copies
from rosacea.modelfile import stored
from rosacea.photos import prints
from rosacea.selfcheck import web_runtime

LARGEST_PHOTO = 512 * 512 * 3


class RememberingSession:
    def __init__(self, graph):
        self.session, self.answers = runtime.session(graph), {}
        self.get_inputs, self.get_outputs = self.session.get_inputs, self.session.get_outputs
        self.get_modelmeta = self.session.get_modelmeta

    def run(self, names, given):
        if (photo := given["photo"]).size > LARGEST_PHOTO:
            return self.session.run(names, given)
        key = photo.shape, hashlib.sha256(photo.tobytes()).digest()
        if key not in self.answers:
            self.answers[key] = [each.copy() for each in self.session.run(names, given)]
        return [each.copy() for each in self.answers[key]]


def _by_digests(compare):
    known = {}

    def compared(first, second, parts):
        if (key := (first.digest, second.digest, *parts)) not in known:
            known[key] = compare(first, second, parts)
        return known[key]

    return compared


stored.session = lru_cache(8)(RememberingSession)
prints.session = cache(RememberingSession)
copies._compared = _by_digests(copies._compared)
web_runtime.packed = cache(web_runtime.packed)
