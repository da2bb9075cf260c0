# Four other harnesses, each paired launch by launch. Short launches give more pairs, and so a verdict sooner.
suites:
  go:
    image: golang:1.23
    files: [go/*_test.go]
    build: cd go && go test -c -o ../go.test
    benchmarks:
      - run: ./go.test -test.run=NONE -test.bench=. -test.benchtime=30ms -test.benchmem
        format: go

  google-benchmark:
    # The image needs g++ and libbenchmark-dev. From release 1.8 on, the time is written 0.03s.
    files: [cpp/mix_benchmark.cc]
    build: g++ -O2 cpp/*.cc -lbenchmark -lpthread -o mix-benchmark
    benchmarks:
      - run: ./mix-benchmark --benchmark_format=json --benchmark_min_time=0.03
        format: google-benchmark

  pytest:
    # The image needs pytest and pytest-benchmark.
    files: [python/test_*.py, python/conftest.py]
    params: { PYTHON: python3 }
    benchmarks:
      - run: $PYTHON -m pytest -q python --benchmark-max-time=0.05 --benchmark-json=pytest.json
        format: pytest-benchmark
        output: pytest.json

  hyperfine:
    # The image needs hyperfine.
    benchmarks:
      - run: hyperfine --runs 2 --export-json hyperfine.json -n mix 'sh shell/mix.sh' -n count 'sh shell/count.sh'
        format: hyperfine
        output: hyperfine.json
