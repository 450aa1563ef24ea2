"""Does once the slow work that many tests repeat, and whose result depends on its input alone.

Dozens of tests draw, measure and audit the demo set. The results lie in a temporary folder, which
one run's workers share with the servers that they start.
"""

import hashlib
import os
import pickle
import tempfile
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from rosacea.core import runtime
from rosacea.datasets import copies
from rosacea.datasets.synthetic import demo
from rosacea.modelfile import stored
from rosacea.photos import prints

VARIABLE = "ROSACEA_REMEMBERED"
if VARIABLE not in os.environ:
    _folder = tempfile.TemporaryDirectory(prefix="remembered-")
    os.environ[VARIABLE] = _folder.name


def remembered(key, work):
    file = Path(os.environ[VARIABLE], hashlib.sha256(pickle.dumps(key)).hexdigest())
    if not file.exists():
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as part:
            pickle.dump(work(), part)
        Path(part.name).replace(file)
    return pickle.loads(file.read_bytes())


class Session:
    """Stands before onnxruntime's, and remembers its outputs for photos up to this side."""

    def __init__(self, graph, side):
        self.graph, self.side, self.digest = graph, side, hashlib.sha256(graph).hexdigest()

    @cached_property
    def session(self):
        return runtime.session(self.graph)

    def __getattr__(self, name):
        return getattr(self.session, name)

    def run(self, names, given):
        if max((photo := given["photo"]).shape) > self.side:
            return self.session.run(names, given)
        key = self.digest, photo.shape, photo.tobytes()
        return remembered(key, lambda: self.session.run(names, given))


def in_a_server():
    """For the demo set's photos alone. A visitor's selfie is always judged afresh."""
    compare = copies._compared
    copies._compared = lambda first, second, parts: remembered(
        (first.digest, second.digest, parts), lambda: compare(first, second, parts)
    )
    demo.demo = cache(partial(remembered, "demo", demo.demo))
    stored.session = prints.session = partial(Session, side=256)


def in_a_worker():
    """Also for the examples, and a graph stays open, since that takes a second."""
    from rosacea.selfcheck import web_runtime

    in_a_server()
    stored.session = lru_cache(8)(partial(Session, side=512))
    prints.session = cache(partial(Session, side=512))
    web_runtime.packed = cache(web_runtime.packed)
