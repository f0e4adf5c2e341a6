"""A cell's top-level scope, which checks a remembered definition again when it is first used."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from glasscc import libc
from glasscc.diagnostics import Report
from glasscc.frontend import declarations, symbols, syntax, tags, type_names, types
from glasscc.frontend.context import Context
from glasscc.frontend.symbols import Scope
from glasscc.tracing import ignore
from glasscc_kernel.notebook.memos import Memo, difference, tag_key


class RecallingScope(Scope):
    context: Context

    def __init__(
        self, memos: Mapping[str, Memo], hidden: set[str], gone: Mapping[str, str]
    ) -> None:
        super().__init__(libc.scope())
        self._waiting = {key: memo for key, memo in memos.items() if key not in hidden}
        self._hidden = hidden  # what the cell itself defines, here or further on
        self._gone = gone
        self._unfinished: dict[types.Record, syntax.StructSpecifier] = {}
        self._depth = 0
        self.recalled: list[Memo] = []
        self.dropped: dict[str, str] = {}  # variables whose type has changed, and why

    def own(self, name: str) -> symbols.Symbol | None:
        if memo := self._waiting.pop(name, None):
            self._recall(memo)
        return self.symbols.get(name)

    def own_tag(self, name: str) -> symbols.Tag | None:
        if memo := self._waiting.pop(tag_key(name), None):
            self._recall(memo)
        return self.tags.get(name)

    def peek(self, name: str, is_tag: bool) -> symbols.Symbol | symbols.Tag | None:
        memo = self._waiting.get(tag_key(name) if is_tag else name)
        return memo.symbol if memo else super().peek(name, is_tag)

    def own_names(self) -> set[str]:
        return {*self.symbols, *(key for key in self._waiting if " " not in key)}

    def why_missing(self, name: str) -> str:
        if name in self._hidden:
            return f"this cell defines `{name}` further down, and that hides any earlier one"
        reason = self.dropped.get(name) or self._gone.get(name)
        return f"`{name}` was dropped because {reason}: define it again" if reason else ""

    def _recall(self, memo: Memo) -> None:
        self.recalled.append(memo)
        self.context.untagged.update(memo.enums)
        with self._at_top_level():
            match memo.symbol, memo.declaration:
                case symbols.Tag(name) as tag, None:
                    self.tags[name] = tag
                case symbols.Tag(), syntax.Declaration((syntax.StructSpecifier() as struct,)):
                    # Its fields come later, as structs may point at one another in any order.
                    assert struct.tag is not None
                    type_ = tags.declare_struct(self.context, struct.tag).type
                    assert isinstance(type_, types.Struct)
                    self._unfinished[type_.record] = struct
                case symbols.Constant(name) as constant, _:
                    self.symbols[name] = constant
                case symbols.Variable() as variable, syntax.Declaration() as declaration:
                    self._recall_variable(variable, declaration)
                case _, syntax.Declaration() as declaration:
                    self._prepare(declaration)
                    declarations.declaration(self.context, declaration)
        self.finish_structs()

    def _recall_variable(self, old: symbols.Variable, declaration: syntax.Declaration) -> None:
        """A variable lives on only while its type means what it did."""
        context = self.context
        report, context.report = context.report, Report()
        self._prepare(declaration)
        declarations.declaration(context, declaration)
        self._finish_all()
        new = self.symbols.get(old.name)
        if isinstance(new, symbols.Variable):
            new.value = old.value
        changed = difference(old.type, new.type) if new else old.type
        if changed or context.report.failed:
            self._drop(old, changed or old.type)
        context.report = report

    def review_variables(self) -> None:
        """Once the cell's types are all defined, see which remembered variables survive."""
        report, self.context.report = self.context.report, Report()
        for memo in [*self.recalled, *self._waiting.values()]:
            if isinstance(old := memo.symbol, symbols.Variable):
                new = self.own(old.name)
                if new and (changed := difference(old.type, new.type)):
                    self._drop(old, changed)
        self.context.report = report

    def _drop(self, variable: symbols.Variable, changed: types.Type) -> None:
        self.dropped[variable.name] = f"`{changed.qualified(False)}` changed"
        for table in (self.symbols, self.context.linked, self.context.statics):
            table.pop(variable.name, None)

    @contextmanager
    def _at_top_level(self) -> Iterator[None]:
        context = self.context
        scope, body, in_cell = context.scope, context.body, context.in_cell
        context.scope, context.body, context.in_cell = self, None, True
        emit, context.emit = context.emit, ignore  # these declarations are not in this cell
        self._depth += 1
        yield
        self._depth -= 1
        context.emit = emit
        context.scope, context.body, context.in_cell = scope, body, in_cell

    def finish_structs(self) -> None:
        """Lay out each recalled struct that is not waiting for something later in the cell."""
        if self._depth == 0 and self._unfinished:
            with self._at_top_level():
                self._finish_all()

    def _finish_all(self) -> None:
        tried: set[types.Record] = set()
        while untried := [record for record in self._unfinished if record not in tried]:
            tried.add(untried[0])
            self._finish(untried[0])

    def _finish(self, record: types.Record) -> None:
        if struct := self._unfinished.pop(record, None):
            if self._prepare(struct):
                tags.lay_out(self.context, record, struct.members or ())
            else:
                self._unfinished[record] = struct

    def _prepare(self, node: syntax.Node) -> bool:
        """Lay out the structs that `node` holds by value. False if it must wait for the cell."""
        ready = True
        for part in syntax.walk(node):
            if not isinstance(part, syntax.Declaration | syntax.TypeName):
                continue
            declarators = part.declarators if isinstance(part, syntax.Declaration) else ()
            by_pointer = bool(declarators) and all(
                d.derivations and isinstance(d.derivations[-1], syntax.PointerTo)
                for d in declarators
            )
            for specifier in part.specifiers:
                ready &= self._is_ready(specifier, by_pointer)
        return ready

    def _is_ready(self, specifier: syntax.Specifier, by_pointer: bool) -> bool:
        match specifier:
            case syntax.Name(name) | syntax.EnumSpecifier(tag=syntax.Name(name)):
                is_enum = isinstance(specifier, syntax.EnumSpecifier)
                if not (self.find_tag(name) if is_enum else self.find(name)):
                    return (tag_key(name) if is_enum else name) not in self._hidden
            case syntax.StructSpecifier(members=None):
                pass
            case _:
                return True
        held = types.element_of(type_names.named_type(self.context, specifier))
        if by_pointer or not isinstance(held, types.Struct):
            return True
        self._finish(held.record)
        is_coming = (
            held.record in self._unfinished or tag_key(held.record.tag or "") in self._hidden
        )
        return types.is_complete(held) or not is_coming
