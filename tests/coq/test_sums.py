"""Coq accepts what the kernel accepts about sums, and refuses what it refuses."""

import pytest

from tests.coq.test_crosscheck import assert_accepted, coq_text
from tests.kernel.sums_proved import PROVED
from tests.kernel.sums_refused import FALSE

pytestmark = pytest.mark.coq


@pytest.mark.parametrize("name", PROVED)
def test_a_proof_replays(with_library, name):
    assert_accepted(with_library(coq_text(PROVED[name])))


@pytest.mark.parametrize("name", FALSE)
def test_a_false_step_or_example_is_refused(with_library, name):
    assert "does not follow" in " ".join(with_library(coq_text(FALSE[name][0])).stderr.split())
