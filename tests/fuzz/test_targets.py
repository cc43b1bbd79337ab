"""The fuzzer's targets still fit the code. This needs no atheris."""

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.soak
@pytest.mark.parametrize("name", TARGETS)
def test_a_target_passes_its_seeds_whole_and_cut(name):
    with TARGETS[name]() as (seeds, run):
        for seed in seeds:
            run(seed)
            run(seed[: len(seed) // 2])
