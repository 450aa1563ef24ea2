"""The bounds on a hosted server's work."""

from dataclasses import replace

import pytest

from rosacea import RosaceaError
from rosacea.core.memory import Busy
from rosacea.core.workspace import silent
from rosacea.evaluation import limits
from rosacea.evaluation.lab import Lab
from rosacea.methods.catalogue import method
from tests.makers import png


def test_a_hosted_server_runs_one_job_at_a_time(monkeypatch):
    monkeypatch.setattr(limits, "HOSTED", replace(limits.HOSTED, wait_seconds=0))
    with Lab(hosted=True).job(silent) as workspace:
        assert workspace.workers == 1
        with pytest.raises(Busy), Lab(hosted=True).job(silent):
            pass
    with Lab(hosted=True).job(silent):
        pass


def test_a_hosted_job_is_bounded_in_size():
    hosted = Lab(hosted=True)
    with pytest.raises(RosaceaError, match="too large for a hosted demo"):
        hosted.admit({"normal/a.png": png(4900, 4900)})
    for heavy in (method("paper"), method("resnet18", size=64)):
        with pytest.raises(RosaceaError, match="hosted demo"):
            hosted.train(heavy)
