"""Recursive descent for Pascal's declarations and statements. It stops at the first mistake."""

from typing import Literal

from glasscc import limits
from glasscc.diagnostics import nearest
from glasscc.models.pascal import syntax as s
from glasscc.models.pascal.expression_reader import ExpressionReader
from glasscc.models.pascal.tokens import refuse
from glasscc.source import Source, Span

SECTIONS = ("const", "type", "var", "procedure", "function", "begin")
STATEMENTS = ("name", "begin", "if", "while", "repeat", "for", "case")


def read_program(source: Source) -> s.Block:
    if len(source.text) > limits.SOURCE_SIZE:
        limit = f"{limits.SOURCE_SIZE // limits.MEGABYTE} MB"
        refuse(f"source text is limited to {limit}", Span(source, 0, 1))
    limits.allow_nesting()
    return Reader(source).program()


class Reader(ExpressionReader):
    def program(self) -> s.Block:
        self.expect("program", "a heading such as `program demo;`")
        name = self.name()
        if self.accept("("):
            for file in self.separated(self.name):
                if file.key not in ("input", "output"):
                    refuse("files other than `input` and `output` are not supported", file.span)
            self.expect(")")
        self.expect(";")
        block = self.block(s.Heading("program", name, (), None))
        if self.token.kind != ".":
            help = "if the program should go on, an `end` above has no `begin`"
            self.unexpected("`.` after the program's last `end`", help=help)
        return block

    def block(self, heading: s.Heading) -> s.Block:
        self.descend()
        declarations: list[s.Declaration] = []
        while self.token.kind != "begin":
            if self.token.kind in ("procedure", "function"):
                declarations.append(self.routine())
            elif self.token.kind in SECTIONS:
                section = self.advance().kind
                declarations.append(self.definition(section))
                while self.token.kind == "name":
                    declarations.append(self.definition(section))
            else:
                meant = nearest(self.token.span.text, SECTIONS)
                self.unexpected(
                    "a declaration or `begin`", help=f"write `{meant}`" if meant else ""
                )
        body = self.compound()
        self.depth -= 1
        return s.Block(heading, tuple(declarations), body)

    def definition(self, section: str) -> s.Declaration:
        definition: s.Declaration
        if section == "var":
            definition = self.variables("local")
            if self.token.kind in ("=", ":="):
                refuse("initial values in `var` are not supported", self.token.span)
        else:
            name = self.name()
            if section == "const" and self.token.kind == ":":
                refuse("typed constants are not supported", self.token.span)
            self.expect("=")
            if section == "const":
                definition = s.ConstDefinition(name, self.expression())
            else:
                definition = s.TypeDefinition(name, self.type())
        self.expect(";")
        return definition

    def variables(self, role: Literal["local", "plain", "var"]) -> s.Variables:
        names = self.separated(self.name)
        if self.token.kind != ":":
            meant = nearest(names[0].key, SECTIONS)
            help = f"did you mean `{meant}` for `{names[0].span.text}`?" if meant else ""
            if self.token.kind in (":=", "(") and not help:
                help = "statements come after `begin`"
            self.unexpected("`:` and a type", help=help)
        self.advance()
        return s.Variables(names, self.type(), role)

    def type(self) -> s.TypeExpr:
        self.accept("packed")
        start, depth = self.token.span, self.depth
        if self.accept("array"):
            self.descend()
            if self.token.kind == "of":
                refuse("arrays without bounds are not supported", start, help="add `[1..10]`")
            self.expect("[")
            indexes = self.separated(self.type)
            self.expect("]")
            self.expect("of")
            for _ in indexes[1:]:
                self.descend()
            element = self.type()
            for index in reversed(indexes):
                element = s.ArrayOf(index, element, start.to(self.last))
            self.depth = depth
            return element
        if self.token.kind == "(":
            refuse("enumerated types are not supported", start)
        if self.token.kind in ("procedure", "function"):
            help = (
                "write the heading as the parameter: `procedure p(function f(n: integer): integer)`"
            )
            refuse("procedure types are not supported", start, help=help)
        if self.token.kind not in ("name", "number", "string", "+", "-"):
            self.unexpected("a type")
        if start.text.lower() == "string":
            refuse("`string` is not supported", start)
        low = self.simple_expression()
        if isinstance(low, s.Name) and self.token.kind != "..":
            return low
        self.expect("..")
        return s.Range(low, self.simple_expression(), start.to(self.last))

    def routine(self) -> s.Block:
        heading = self.heading()
        self.expect(";")
        if self.token.span.text.lower() == "forward":
            self.advance()
            block = s.Block(heading, (), None)
        else:
            block = self.block(heading)
        self.expect(";", f"`;` to end `{heading.name.span.text}`")
        return block

    def heading(self) -> s.Heading:
        self.descend()
        is_function = self.advance().kind == "function"
        name = self.name()
        parameters: tuple[s.Variables | s.Heading, ...] = ()
        if self.accept("("):
            if self.token.kind != ")":
                parameters = self.separated(self.parameters, ";")
            self.expect(")", "`;` or `)`")
        if not is_function and self.token.kind == ":":
            refuse("a procedure has no result", self.token.span, help="declare it as a `function`")
        result = self.type() if self.accept(":") else None
        self.depth -= 1
        return s.Heading("function" if is_function else "procedure", name, parameters, result)

    def parameters(self) -> s.Variables | s.Heading:
        if self.token.kind in ("procedure", "function"):
            return self.heading()
        if self.token.kind == "const":
            refuse("`const` parameters are not supported", self.token.span)
        return self.variables("var" if self.accept("var") else "plain")

    def compound(self) -> s.Compound:
        return self.sequence(self.expect("begin"), "end")

    def sequence(self, opener: Span, closer: str) -> s.Compound:
        statements = self.separated(self.statement, ";")
        if self.token.kind == "else":
            help = "if there is a `;` just before `else`, remove it: it ends the `if`"
            refuse("this `else` belongs to no `if`", self.token.span, help=help)
        if self.token.kind in STATEMENTS:
            if self.token.span.line == self.last.line and isinstance(statements[-1], s.Call):
                meant = nearest(statements[-1].name.key, (*STATEMENTS[1:], closer))
                if meant:
                    word = statements[-1].name.span
                    refuse(f"`{word.text}` is not a keyword", word, help=f"did you mean `{meant}`?")
            self.expect(";")
        end = self.expect(closer, f"`{closer}` for the `{opener.text}` on line {opener.line}")
        return s.Compound(statements, opener, end)

    def statement(self) -> s.Statement:
        self.descend()
        start = self.token.span
        statement: s.Statement
        if self.token.kind == "name":
            statement = self.assignment_or_call()
        elif self.token.kind == "begin":
            statement = self.compound()
        elif self.accept("if"):
            condition, span = self.expression(), start.to(self.expect("then"))
            then = self.statement()
            statement = s.If(
                condition, then, self.statement() if self.accept("else") else None, span
            )
        elif self.accept("while"):
            condition, span = self.expression(), start.to(self.expect("do"))
            statement = s.While(condition, self.statement(), span)
        elif self.accept("repeat"):
            body = self.sequence(start, "until")
            statement = s.Repeat(body, self.expression(), body.end.to(self.last))
        elif self.accept("for"):
            statement = self.for_statement(start)
        elif self.accept("case"):
            statement = self.case_statement(start)
        else:
            statement = s.Compound((), start, start)
        self.depth -= 1
        return statement

    def assignment_or_call(self) -> s.Statement:
        target = self.designator()
        if self.token.kind == "=":
            refuse("`=` compares, and cannot assign", self.token.span, help="write `:=`")
        if isinstance(target, s.Index) or self.token.kind == ":=":
            self.expect(":=")
            return s.Assign(target, self.expression(), target.span.to(self.last))
        if isinstance(target, s.Name):
            return s.Call(target, (), target.span)
        assert isinstance(target, s.Call)
        return target

    def for_statement(self, start: Span) -> s.For:
        counter = self.name()
        self.expect(":=")
        first = self.expression()
        step = -1 if self.token.kind == "downto" else 1
        self.expect("to" if step == 1 else "downto", "`to` or `downto`")
        last, span = self.expression(), start.to(self.expect("do"))
        return s.For(counter, first, last, step, self.statement(), span)

    def case_statement(self, start: Span) -> s.Case:
        selector, span = self.expression(), start.to(self.expect("of"))
        arms = []
        while self.token.span.text.lower() not in ("end", "else", "otherwise"):
            labels = self.separated(self.label)
            self.expect(":")
            arms.append(s.Arm(labels, self.statement()))
            if not self.accept(";"):
                break
        if self.token.span.text.lower() in ("else", "otherwise"):
            return s.Case(selector, tuple(arms), self.sequence(self.advance().span, "end"), span)
        self.expect("end", f"`;`, or `end` for the `case` on line {start.line}")
        return s.Case(selector, tuple(arms), None, span)

    def label(self) -> s.Range:
        low = self.expression()
        high = self.expression() if self.accept("..") else low
        return s.Range(low, high, low.span.to(high.span))
