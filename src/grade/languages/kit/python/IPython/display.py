"""A notebook's output, on a terminal."""


def clear_output(wait: bool = False) -> None:
    print("\x1b[H\x1b[2J", end="")


def display(*values: object) -> None:
    for value in values:
        print(value)
