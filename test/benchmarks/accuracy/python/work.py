"""Kinds of work. Each function prepares one unit of it."""

import json
import re
import zlib
from dataclasses import dataclass

NUMBERS = [number * 7919 % 10007 for number in range(200)]
WORDS = [f"word{number}" for number in NUMBERS[:40]]


@dataclass
class Point:
    x: int
    y: int


def arithmetic():
    def mix():
        state = 0
        for number in NUMBERS[:40]:
            state = (state * 31 + number) & 0xFFFF
        return state

    return mix


def strings():
    return lambda: " ".join(word.upper() for word in WORDS).split()


def dictionaries():
    return lambda: sum({word: index for index, word in enumerate(WORDS)}.values())


def objects():
    return lambda: [Point(number, -number) for number in NUMBERS[:20]]


def sorting():
    return lambda: sorted(NUMBERS)


def patterns():
    pattern, text = re.compile(r"\w+?(\d{2})\b"), " ".join(WORDS[:15])
    return lambda: pattern.findall(text)


def serialising():
    document = {"words": WORDS[:10], "numbers": NUMBERS[:10]}
    return lambda: zlib.crc32(json.dumps(json.loads(json.dumps(document))).encode())


def coroutines():
    import asyncio

    loop = asyncio.new_event_loop()
    return lambda: loop.run_until_complete(asyncio.sleep(0))
