from __future__ import annotations

import statistics


class Stats:
    """`benchmark.stats`, for a test that prints or checks its times."""

    def __init__(self, seconds: list[float]) -> None:
        self.stats = self
        self.data = seconds
        self.sorted_data = sorted(seconds)
        self.rounds, self.iterations = len(seconds), 1
        self.min, self.max, self.total = min(seconds), max(seconds), sum(seconds)
        self.mean, self.median = statistics.fmean(seconds), statistics.median(seconds)
        self.stddev = statistics.pstdev(seconds)
        self.ops = 1 / self.mean if self.mean else 0.0

    def __getitem__(self, name: str) -> object:
        return getattr(self, name)

    def get(self, name: str, default: object = None) -> object:
        return getattr(self, name, default)
