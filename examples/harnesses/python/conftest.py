def pytest_benchmark_generate_machine_info():
    # Describing the CPU takes over a second of every launch.
    return {}
