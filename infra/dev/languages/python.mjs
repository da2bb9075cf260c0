export const packages = { '/usr/lib/python3/dist-packages/pytest_benchmark': 'python3-pytest-benchmark' };
