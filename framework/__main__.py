"""The program's entry."""

import atexit
import gc


def main() -> None:
    # A run makes millions of objects and few cycles, from its first import on. At its end nothing needs collecting.
    gc.set_threshold(50_000, 10, 10)
    atexit.register(gc.freeze)
    try:
        from .cli import run_command_line

        run_command_line()
    except KeyboardInterrupt:  # before a command has begun
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
