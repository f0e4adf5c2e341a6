"""What each event of a Pascal run means, as a sentence and the slots that it is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from glasscc.models.pascal import events
from glasscc.models.pascal.records import Activation, Cell, Closure, Reference, Thunk
from glasscc.models.pascal.symbols import Routine, spelt
from glasscc.source import Span
from glasscc_widgets.pascal.memory import (
    Calls,
    cell_key,
    link_key,
    quoted,
    return_key,
    shortened,
    slot_key,
    value_of,
)

MOST_PARAMETERS_TOLD = 3
MOST_HOPS_UNFOLDED = 6


@dataclass(frozen=True)
class Telling:
    sentence: str
    span: Span | None = None  # by default, that of the step before
    lit: Sequence[str] = ()
    near: Sequence[str] = ()
    records: Sequence[Activation] = ()  # these two must not be folded away
    cells: Sequence[Cell] = ()


def tell(event: object, calls: Calls) -> Telling:
    """The step for an event that has just happened."""
    match event:
        case events.Called():
            return _called(event, calls)
        case events.Reached(activation, span):
            return Telling(f"`{calls.title(activation)}` comes to `{quoted(span)}`.", span)
        case events.Followed():
            return _followed(event, calls)
        case events.Forced(name, span, Thunk(argument, environment)):
            sentence = (
                f"`{name}` was passed by name, so its thunk works out `{quoted(argument.span)}` "
                f"afresh, with the names of `{calls.title(environment)}`."
            )
            holders = {
                holder: slot_key(holder, parameter)
                for holder in calls.stack
                for parameter, binding in holder.parameters.items()
                if binding is event.thunk
            }
            lit = list(holders.values())
            return Telling(sentence, span, lit, records=[environment, *holders])
        case events.Stored(cell, span):
            return _stored(cell, span, calls)
        case events.Wrote(text):
            return Telling(_printed(text))
        case events.CopiedBack(activation, parameter, target):
            what = "the array" if parameter.elements else f"the {value_of(parameter)} in"
            sentence = (
                f"Value-result copies {what} `{parameter.name}` back to {_named(target, calls)}, "
                "whose address was fixed at the call."
            )
            end = activation.routine.body.end if activation.routine.body else None
            return Telling(sentence, end, [cell_key(target)], [cell_key(parameter)], cells=[target])
        case events.Returned():
            return _returned(event, calls)
        case events.ReturnedAstray(activation, span, expected, actual):
            sentence = (
                f"`{activation.routine.name}` should go back to `{quoted(expected)}` on line "
                f"{expected.line}, but that return address was overwritten. Its one record now "
                f"leads to `{quoted(actual)}` on line {actual.line}."
            )
            return Telling(sentence, span, [return_key(activation)])
    raise TypeError(f"no step tells of a {type(event).__name__}")


def _called(event: events.Called, calls: Calls) -> Telling:
    callee = event.activation
    name = callee.routine.name
    if (caller := callee.control_link) is None:
        start = (
            "Every procedure has its one fixed record already."
            if calls.fixed
            else "Its record holds the global variables."
        )
        return Telling(f"The program `{name}` starts. {start}", event.span)
    thunk = "" if caller is calls.stack[-2] else "A thunk of "
    sentences = [f"{thunk}`{calls.title(caller)}` calls `{calls.title(callee)}`."]
    near: list[str] = []
    passed: list[Activation] = []
    if event.overwritten:
        lost = "parameters, " * bool(callee.parameters) + "links and return address"
        sentences.append(
            f"`{name}` has only one record, and an earlier call still needs it: "
            f"its {lost} are overwritten."
        )
        if (waiting := event.overwritten) != event.span:
            sentences.append(f"The way back to `{quoted(waiting)}` on line {waiting.line} is lost.")
        lit = [return_key(callee), *(slot_key(callee, each) for each in callee.parameters)]
    elif callee.access_link is None:
        sentences.append("Under dynamic scope it gets a control link, and no access link.")
        lit = [link_key(callee, "control")]
    else:
        how, passed, near = _access_link(event, calls)
        sentences.append(how)
        lit = [link_key(callee, "access")]
    sentences += list(_parameters(callee, calls))[:MOST_PARAMETERS_TOLD]
    return Telling(" ".join(sentences), event.span, lit, near, [caller, *passed])


def _access_link(event: events.Called, calls: Calls) -> tuple[str, list[Activation], list[str]]:
    """How the call found its access link; the records, and the slots, that it went through."""
    callee, start = event.activation, event.activation.control_link
    assert start and callee.access_link and callee.routine.owner
    name, home = callee.routine.name, calls.title(callee.access_link)
    for argument, writer in calls.by_name.items():
        if argument.start <= event.span.start < argument.end:
            sentence = (
                f"The call is in a thunk, so its access link is found from `{writer.name}`, "
                f"where the argument was written: `{home}`."
            )
            return sentence, [], []
    if formal := _procedure_parameter(start.routine, event.span):
        assert formal.owner
        *path, holder = _path(start, "access", start.routine.level - formal.owner.level)
        sentence = (
            f"The call goes through the closure `{formal.name}`, which brings the access link "
            f"with it: `{home}`."
        )
        links = [link_key(each, "access") for each in path]
        return sentence, [holder], [*links, slot_key(holder, formal.name)]
    hops = start.routine.level - callee.routine.owner.level
    *path, _ = _path(start, "access", hops)
    if hops:
        way = f"{_hops(hops, 'access')} from `{calls.title(start)}`"
        sentence = (
            f"`{name}` is declared in `{callee.routine.owner.name}`, so its access link "
            f"is found by {way}: `{home}`."
        )
    else:
        sentence = f"`{name}` is declared in `{start.routine.name}` itself, "
        sentence += f"so its access link leads to `{home}`, with no hops."
    return sentence, path[:MOST_HOPS_UNFOLDED], [link_key(each, "access") for each in path]


def _procedure_parameter(user: Routine, call: Span) -> Routine | None:
    """The parameter that a call names, unless it names a declared routine."""
    name = re.split(r"\W", call.text)[0].lower()
    scope: Routine | None = user
    while scope and name not in scope.names:
        scope = scope.owner
    symbol = scope.names[name] if scope else None
    return symbol if isinstance(symbol, Routine) and symbol.is_parameter else None


def _parameters(callee: Activation, calls: Calls) -> Iterator[str]:
    for name, binding in callee.parameters.items():
        match binding:
            case Reference(target):
                yield f"`{name}` gets the address of `{target.name}`."
            case Thunk(argument):
                yield f"`{name}` gets a thunk for `{quoted(argument.span)}`, not yet worked out."
            case Closure(routine, Activation() as link):
                yield (
                    f"`{name}` gets a closure: the code of `{routine.name}`, "
                    f"and a link to `{calls.title(link)}`."
                )
            case Cell() if home := callee.copy_back.get(name):
                yield f"`{name}` gets a copy of `{home.name}`, to be copied back."


def _followed(event: events.Followed, calls: Calls) -> Telling:
    *path, found = _path(event.start, event.link, event.hops)
    user, owner = event.start.routine, found.routine
    if event.link == "access":
        why = f"which declares it (nesting depths: {user.level} − {owner.level} = {event.hops})"
    else:
        why = "the nearest caller that has that name"
    sentence = (
        f"`{event.name}` is not local to `{user.name}`: {_hops(event.hops, event.link)} "
        f"{'leads' if event.hops == 1 else 'lead'} to `{calls.title(found)}`, {why}."
    )
    names = [name for name in (*found.parameters, *found.locals) if _same(name, event.name)]
    lit = [slot_key(found, name) for name in names]
    lit = lit or ([cell_key(found.result)] if found.result else [])
    near = [link_key(each, event.link) for each in path]
    return Telling(sentence, event.span, lit, near, [found, *path[:MOST_HOPS_UNFOLDED]])


def _stored(cell: Cell, span: Span, calls: Calls) -> Telling:
    change = "gets a copy of the whole array" if cell.elements else f"becomes {value_of(cell)}"
    if cell is cell.owner.result:
        sentence = f"The result of `{calls.title(cell.owner)}` {change}."
        return Telling(sentence, span, [cell_key(cell)], cells=[cell])
    sentence = f"{_named(cell, calls)} {change}."
    running = calls.stack[-1]
    aliases = [
        name
        for name, binding in running.parameters.items()
        if isinstance(binding, Reference) and binding.target is cell
    ]
    if aliases:
        names = " and ".join(f"`{name}`" for name in aliases)
        sentence += f" {names} {'refers' if len(aliases) == 1 else 'refer'} to that same place."
    near = [slot_key(running, name) for name in aliases]
    return Telling(sentence, span, [cell_key(cell)], near, cells=[cell])


def _returned(event: events.Returned, calls: Calls) -> Telling:
    callee = event.activation
    if not (callee.control_link and callee.return_address):
        return Telling("The program ends.", event.span)
    result = "" if event.result is None else f" {spelt(event.result)}"
    fate = "Its record stays where it is." if calls.fixed else "Its record is popped."
    sentence = (
        f"`{calls.title(callee)}` returns{result} to line {callee.return_address.line}, along its "
        f"control link to `{calls.title(callee.control_link)}`. {fate}"
    )
    lit = [cell_key(callee.result)] if callee.result else []
    return Telling(sentence, event.span, lit, [link_key(callee, "control"), return_key(callee)])


def _printed(text: str) -> str:
    if text == "\n":
        return "The line of output ends."
    line = shortened(text.removesuffix("\n").replace("\n", "↵"))
    shown = f"`{line}`" if line and "`" not in line else "its text"
    return f"The program prints {shown}" + (", and ends the line." if text[-1:] == "\n" else ".")


def _path(start: Activation, link: str, hops: int) -> list[Activation]:
    """The records from `start` to the one that is `hops` links away, both included."""
    path = [start]
    for _ in range(hops):
        following = path[-1].access_link if link == "access" else path[-1].control_link
        assert following, "the interpreter has just followed this link"
        path.append(following)
    return path


def _hops(count: int, link: str) -> str:
    return f"1 hop along the {link} link" if count == 1 else f"{count:,} hops along {link} links"


def _named(cell: Cell, calls: Calls) -> str:
    is_local = cell.owner is calls.stack[-1]
    return f"`{cell.name}`" + ("" if is_local else f" of `{calls.title(cell.owner)}`")


def _same(one: str, other: str) -> bool:
    return one.lower() == other.lower()
