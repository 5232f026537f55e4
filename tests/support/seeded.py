"""Pseudo-random choices that are the same on every interpreter, and need no module `random`."""

state = 1


def seed(number):
    global state
    state = number


def below(limit):
    global state
    state = (state * 1103515245 + 12345) & 0x7FFFFFFF
    return (state >> 8) % limit


def pick(choices):
    return choices[below(len(choices))]
