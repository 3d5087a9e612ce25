"""Plays move files with pexpect, tuned as far as it goes, and prints the seconds taken.

Arguments: a folder of move files, how many of them to play, then the command.
"""

import sys
import time
from pathlib import Path

import pexpect


def play(command: list[str], moves: list[str]) -> None:
    child = pexpect.spawn(command[0], command[1:], echo=False)
    child.delaybeforesend = child.delayafterread = None
    child.ptyproc.delayafterclose = child.ptyproc.delayafterterminate = 0
    for move in moves:
        child.expect_exact("choose a spot: ")
        child.sendline(move)
    child.expect(pexpect.EOF)
    child.wait()
    child.close()


def main() -> None:
    files = sorted(Path(sys.argv[1]).iterdir())[: int(sys.argv[2])]
    games = [file.read_text().split() for file in files]
    start = time.perf_counter()
    for moves in games:
        play(sys.argv[3:], moves)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
