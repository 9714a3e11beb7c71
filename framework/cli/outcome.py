"""Tells the user what came of a run."""

from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from ..messages.wording import counted, number
from ..results.people import is_many_people
from ..results.results import Results
from ..results.summary import VALUE_COLUMNS, Audit, Leader, Row, Section
from ..storage.archive import Archive
from ..storage.coverage import Coverage, Outcome, ReasonKind
from ..web.text import clean_text
from .terminal import Terminal, one_line

PARTIAL = 3
_SHOWN_FAILURES = 5
_SHOWN_DISAGREEMENTS = 3


def exit_code(coverage: Coverage) -> int:
    return PARTIAL if coverage.has_gaps else 0


def tell_store(terminal: Terminal, archive: Archive) -> Coverage:
    """Tell what the store holds, and give its coverage."""
    coverage, pages = archive.whole_coverage(), len(archive.pages)
    tell_coverage(terminal, coverage, pages, len(archive.entries) - pages)
    return coverage


def tell_coverage(terminal: Terminal, coverage: Coverage, stored: int, batches: int) -> None:
    held = sum(reason.count for reason in coverage.of_kind(ReasonKind.HELD))
    totals = {"held": held} | {outcome.value: coverage.total(outcome) for outcome in Outcome}
    totals[Outcome.FAILED] -= held
    others = [f"{total:,} {name}" for name, total in totals.items() if total]
    if stored or not batches:
        terminal.say(f"Pages: {', '.join([f'{stored:,} stored', *others])}. Ended: {coverage.ended}.")
    else:
        terminal.say(f"Ended: {coverage.ended}.")
    failures = ((url, each.reason) for each in coverage.failures if not each.kind for url in each.examples)
    for url, cause in islice(failures, _SHOWN_FAILURES):
        terminal.say(f"Failed: {one_line(url, 200)}: {one_line(cause, 500)}")
    for reason in (reason for reason in coverage.reasons if reason.kind):
        example, pages = one_line(reason.examples[0], 200), counted(reason.count, "pages")
        if reason.kind is ReasonKind.TRAP:
            terminal.say(f"Cut a {reason.reason}, such as {example}")
        else:
            label = "Held" if reason.kind is ReasonKind.HELD else "Not fetched"
            terminal.say(f"{label}: {pages}, such as {example}: {one_line(reason.reason, 500)}.")
    if held:
        terminal.say("If the site is at fault, run this again later. If it has changed for good, add --accept-losses.")
    if coverage.lower_bound:
        terminal.say("The counts are a lower bound, since an archive holds only what it happened to capture.")
    if coverage.is_partial:
        terminal.say("The result is partial. The report and counts/summary.json say what is missing.")


def tell_counts(terminal: Terminal, results: Results) -> None:
    summary = results.summary
    if summary.crawled:
        tell_coverage(terminal, summary, summary.stored, summary.batches)
    if summary.narrowed:
        terminal.show(one_line(summary.narrowed, 500))
    if summary.audit.shortfall:
        terminal.show(one_line(summary.audit.shortfall, 500))
    for section in summary.extractors:
        top = [(_named(each, section), each.count) for each in section.leaders[:10]]
        if section.keys == "names" and summary.crawled:
            top = [(f"{name} (many people)" if is_many_people(name) else name, count) for name, count in top]
        if section.has_values:
            top = [(_with_values(row), row.count) for row in islice(results.rows(section.name), 10)]
        terminal.ranking(heading(section), top)
        if section.audit and section.audit.threads:
            _tell_audit(terminal, section.audit)
        if section.doubt:
            terminal.show(section.doubt)
        for note in section.notes:
            terminal.show(
                f"On {note.pages:,} of the pages, such as {one_line(note.example)}: {one_line(note.text, 500)}"
            )
        if not top and summary.crawled and not section.notes and not summary.narrowing:
            terminal.show(section.advice)
        elif not top and summary.narrowing.author and section.audit is None:
            terminal.show("--author takes a hit only if that person wrote it, or is its key or its group.")
    if summary.narrowing.author and results.records.exists():
        tell_unknown_authors(terminal, summary.narrowing.author, results)
    for sentence in summary.changes.sentences if summary.changes else ():
        terminal.show(one_line(sentence, 500))


def _named(leader: Leader, section: Section) -> str:
    """A key's count is over all its groups, so one is named only where it has them all."""
    if leader.group in ("", leader.key) or section.keys_repeat or (len(section.groups) == 1 and section.rows > 1):
        return leader.key
    return f"{leader.key}  ({section.headings[1].lower() or 'group'}: {leader.group})"


def _with_values(row: Row) -> str:
    name = one_line(f"{row.key} ({row.group})" if row.group else row.key, 40)
    figures = (
        f"{label} {number(figure)}"
        for label, figure in zip(VALUE_COLUMNS, row.figures, strict=True)
        if figure is not None
    )
    return f"{name}  {', '.join(figures)}"


def tell_unknown_authors(terminal: Terminal, wanted: list[str], results: Results) -> None:
    known = {comment.author.casefold(): comment.author for comment in results.all_comments()}
    for name in (name for name in wanted if clean_text(name).casefold() not in known):
        near = get_close_matches(name.casefold(), known, n=1) or [each for each in known if name.casefold() in each]
        advice = f" Did you mean '{known[near[0]]}'?" if near else ""
        terminal.say(one_line(f"Nobody called '{name}' has commented here.{advice}", 300))


def _tell_audit(terminal: Terminal, audit: Audit) -> None:
    terminal.show(audit.verdict)
    for each in audit.examples[:_SHOWN_DISAGREEMENTS]:
        terminal.show(f"  The site says {each.stated:,}, and {each.found:,} found: {one_line(each.url, 200)}")


def heading(section: Section) -> str:
    details = [f"{counted(section.duplicates, 'duplicates')} not counted"] if section.duplicates else []
    if section.rules:
        details.append("found by " + ", ".join(f"{rule}: {count:,}" for rule, count in section.rules.items()))
    heading = f"{section.name}: {counted(section.total, section.unit)} in {counted(section.rows, 'rows')}"
    return f"{heading} ({'; '.join(details)})" if details else heading


def tell_records(terminal: Terminal, results: Results) -> None:
    if results.records.exists():
        terminal.show(f"Comments: {results.records}")


def tell_report(terminal: Terminal, out: Path, open_it: bool) -> None:
    page = out / "report" / "index.html"
    terminal.show(f"Report: {page}")
    if open_it:
        import webbrowser

        if not webbrowser.open(page.resolve().as_uri()):
            terminal.say("No browser could be started. Open the file yourself.")
