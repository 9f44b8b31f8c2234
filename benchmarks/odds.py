"""Time exact odds beside icepool: `python -m benchmarks.odds`."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from time import process_time

import icepool

from bot.dice import odds

POOLS: dict[str, Callable[[], icepool.Die]] = {
    "100d6": lambda: 100 @ icepool.d(6),
    "300d6": lambda: 300 @ icepool.d(6),
    "50d10kh25": lambda: icepool.d(10).pool(50).highest(25).sum(),
    "30d20kl10": lambda: icepool.d(20).pool(30).lowest(10).sum(),
    "4d6kh3": lambda: icepool.d(6).pool(4).highest(3).sum(),
}
ROUNDS = 5


def _seconds(text: str) -> tuple[float, float]:
    start = process_time()
    ours = odds(text)
    middle = process_time()
    theirs = POOLS[text]()
    end = process_time()
    assert dict(ours) == {total: theirs.probability(total) for total in theirs}
    return middle - start, end - middle


def main() -> None:
    """Print each library's best processor time, in fresh processes because icepool caches its results."""
    print("| Expression | Ours | icepool | Times quicker |\n|---|---|---|---|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        for text in POOLS:
            ours, theirs = map(min, zip(*processes.map(_seconds, [text] * ROUNDS), strict=True))
            print(f"| `{text}` | {ours * 1e3:.2f} ms | {theirs * 1e3:.1f} ms | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    main()
