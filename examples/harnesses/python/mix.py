rounds = 10000


def stir(times):
    state = 1
    for _ in range(times):
        state = (state ^ state >> 7) * 31 & 0xFFFFFF
    return state


def mix():
    return stir(rounds)


def count():
    return stir(5000)
