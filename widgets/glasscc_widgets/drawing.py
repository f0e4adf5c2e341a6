"""How the library's objects draw themselves. Each kind registers its usual picture with `draw`."""

from functools import singledispatch

from glasscc.attributes.grammar import AttributeGrammar
from glasscc.attributes.model import Evaluation, Graph
from glasscc.automata.lexer import Lexer
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.regex import Regex
from glasscc.diagnostics import Diagnostic, GlassError
from glasscc.frontend.parse_tree import ParseTree
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.ll import LLTable
from glasscc.grammars.lr import LRTable
from glasscc.grammars.trees import Tree
from glasscc.machine.program import AssembledProgram
from glasscc.models.heap.heap import Heap
from glasscc.models.types.declarations import Types
from glasscc.optimize.study import Study
from glasscc.program import Program, Translation
from glasscc_widgets import code_pictures, messages
from glasscc_widgets.picture import Picture


@singledispatch
def draw(thing: object) -> Picture:
    """The most useful picture of `thing`. The kinds that have one are in `draw.registry`."""
    raise TypeError(f"there is no picture of a {type(thing).__name__}")


@draw.register
def _diagnostic(diagnostic: Diagnostic) -> Picture:
    return messages.diagnostics([diagnostic])


@draw.register
def _error(error: GlassError) -> Picture:
    return messages.diagnostics(error.diagnostics)


@draw.register
def _translation(translation: Translation) -> Picture:
    return code_pictures.stages(translation)


@draw.register
def _program(program: Program) -> Picture:
    return draw(program.translation)


@draw.register
def _regex(regex: Regex) -> Picture:
    from glasscc_widgets.automata.pictures import overview

    return overview(regex)


@draw.register
def _automaton(machine: NFA | DFA) -> Picture:
    from glasscc_widgets.automata.pictures import finished

    return finished(machine, type(machine).__name__)


@draw.register
def _lexer(lexer: Lexer) -> Picture:
    from glasscc_widgets.automata.lexer_pictures import overview

    return overview(lexer)


@draw.register
def _grammar(grammar: Grammar) -> Picture:
    from glasscc_widgets.grammars.summary import overview

    return overview(grammar)


@draw.register
def _table(table: LLTable | LRTable) -> Picture:
    from glasscc_widgets.grammars import methods

    return methods.table(Grammar(table.written), table.method)


@draw.register
def _tree(tree: Tree) -> Picture:
    from glasscc_widgets.grammars.membership import plain_tree

    return plain_tree(tree)


@draw.register
def _types(types: Types) -> Picture:
    from glasscc_widgets.types.pictures import overview

    return overview(types)


@draw.register
def _heap(heap: Heap) -> Picture:
    from glasscc_widgets.heap.pictures import heap_player

    return heap_player(heap)


@draw.register
def _attribute_grammar(grammar: AttributeGrammar) -> Picture:
    from glasscc_widgets.attributes.summary import reading

    return reading(grammar.definition, grammar.classification)


@draw.register
def _evaluation(evaluation: Evaluation) -> Picture:
    from glasscc_widgets.attributes.summary import overview

    return overview(evaluation)


@draw.register
def _dependency_graph(graph: Graph) -> Picture:
    from glasscc_widgets.attributes.pictures import dependencies

    return dependencies(graph)


@draw.register
def _study(study: Study) -> Picture:
    from glasscc_widgets.optimiser.analysis_picture import analysis_picture

    return analysis_picture(study)


draw.register(ParseTree, code_pictures.parse_tree)
draw.register(AssembledProgram, code_pictures.listing)
