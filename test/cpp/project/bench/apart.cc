// Each BENCHMARK of this executable is in a shared library.
