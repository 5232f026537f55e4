"""A module that examples/freeze.c carries within itself, beside the file that it reads."""


def greet(name: str) -> str:
    with open("/rom/greeting.txt") as file:
        return file.read().strip().format(name=name)
