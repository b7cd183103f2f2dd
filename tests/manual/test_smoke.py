"""Every public name works. This starts no process, so it also runs under Wine, qemu and Node."""

import pytest

from .first_calls import PRELUDE, PROGRAMS, with_samples


@pytest.mark.parametrize("names", PROGRAMS)
def test_a_public_call_works(names, tmp_path, monkeypatch):
    monkeypatch.chdir(with_samples(tmp_path))
    exec(PRELUDE + PROGRAMS[names], {})
