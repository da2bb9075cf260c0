import mix


def test_mix(benchmark):
    benchmark(mix.mix)


def test_count(benchmark):
    benchmark(mix.count)
