"""Picks the probable cause of a failed job out of Hadoop's logs."""

import re

_JAVA_EXCEPTION = re.compile(
    r"^(?:Caused by: |Error: |Exception in thread \S+ )?((?:[a-z]\w*\.)+\w*(?:Exception|Error)\b.*)"
)
_LOG_LINE = re.compile(r"\d[\d/-]+ [\d:,]+ +(?:INFO|WARN|ERROR|FATAL|DEBUG)\b")
_JAVA_NOISE = re.compile(
    r"\s+at [\w.$/<>]+\(|\s+\.\.\. \d+ more|\t+[\w :()/-]+(=-?\d+)?$|log4j:|SLF4J:|WARNING: |packageJobJar"
    r"|Streaming Command Failed|reporter:(?:status|counter):|Container (killed|exited)|\[[\d: .-]+\]|\s*$"
)
_ADVICE = {
    "NumberFormatException": "aggregate needs `Type:key<TAB>number`, with no spaces around the number.",
    "StringIndexOutOfBounds": "The mapper printed a line that is no `Type:key<TAB>value` record.",
    "NullPointerException": "With aggregate, this means a line whose type Hadoop does not know.",
    "error=2, No such file": "A node lacks the program, or the interpreter that a #! line names.",
    "failed with code 127": "A node lacks the program, or the interpreter that a #! line names.",
}


def java_cause(log: str) -> str:
    """The innermost exception of the last failure, and what it usually means."""
    lines = log.splitlines()
    causes = [found[1] for line in lines if (found := _JAVA_EXCEPTION.match(line))]
    cause = (causes or [line.partition(": ")[2] for line in lines if " ERROR " in line] or [""])[-1][:500]
    return " ".join([cause, *(advice for sign, advice in _ADVICE.items() if sign in cause)])


def script_output(log: str) -> str:
    """The last lines that a script printed on standard error, indented."""
    lines = [
        line[:500]
        for line in log.splitlines()
        if not (_LOG_LINE.match(line) or _JAVA_NOISE.match(line) or _JAVA_EXCEPTION.match(line))
    ]
    return "".join(f"\n    {line}" for line in lines[-20:])
