import pytest
import units
import work

KINDS = ["arithmetic", "strings", "dictionaries", "objects", "sorting", "patterns", "serialising", "coroutines"]


@pytest.mark.parametrize("kind", KINDS)
def test_work(benchmark, kind):
    unit = getattr(work, kind)()

    @benchmark
    def repeat():
        for _ in range(units.COUNT):
            unit()
