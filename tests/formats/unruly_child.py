"""What the tests of confinement run in the child."""

import os
import time


def answering(content):
    def answers(question):
        match question:
            case ["describe"]:
                yield {"content": content.hex(), "pid": os.getpid()}
            case ["work", times, seconds]:
                for _ in range(times):
                    until = time.process_time() + seconds
                    while time.process_time() < until:
                        pass
                    yield "done"
            case ["sleep", seconds]:
                time.sleep(seconds)
                yield "awake"
            case ["hoard", megabytes]:
                kept = [b"x" * 2**20 for _ in range(megabytes)]
                time.sleep(30)
                yield len(kept)
            case ["say", length]:
                yield "x" * length

    return answers
