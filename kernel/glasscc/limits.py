"""How much we take on. Past each of these comes a quick refusal that names it."""

import sys

MEGABYTE = 1 << 20

SOURCE_SIZE = 1 * MEGABYTE
EXPANDED_SIZE = 10 * MEGABYTE
NESTING = 1_000
BAD_STATEMENTS = 100  # of IR or P-code, after which the rest is not read
TREE_DUMP_SIZE = 256 * MEGABYTE  # each item of a right-recursive list is indented one level more
AUTOMATON_STATES = 100_000
ATOMS = 100_000  # symbols and groups in the text of regular expressions
DEFINITIONS = 1_000
FRAGMENTS = 500_000  # subexpressions, once counts and names are written out
SUBSET_WORK = 20_000_000  # NFA states, summed over the entries of a subset construction's table
MOVES = 2_000_000  # of an NFA or a DFA, counting an edge once for each input symbol that it reads
STATE_PAIRS = 1_000_000  # met while two automata are compared
ELIMINATED_STATES = 1_000
ELIMINATED_TEXT = 20_000  # characters, on all the edges at one moment of a state elimination
PRODUCTIONS = 10_000
GRAMMAR_SYMBOLS = 100_000  # in all the rules of a grammar together
LR_STATES = 20_000
LR_ITEMS = 3_000_000  # in all the states together
PARSER_MOVES = 200_000  # of a table-driven parse that is drawn
PARSE_STEPS = 2_000_000  # of a table-driven parser
EARLEY_WORK = 3_000_000  # items added or advanced
AMBIGUITY_STEPS = 4_000  # pairs of parsers tried, in the search for two trees at one conflict
APPROACH_STEPS = 200_000  # in the search for an input that precedence lets through to a conflict
EXAMPLE_NODES = 10_000  # in the trees of an input that explains a conflict
EXAMPLE_TOKENS = 1_000  # in a sentence that we make up
SET_WORK = 10_000_000  # members looked at while FIRST and FOLLOW are found
TABLE_ENTRIES = 1_000_000  # that are not blank, in a parsing table
REWRITING_WORK = 500_000  # symbols written while a grammar is transformed
LISTING_WORK = 400_000  # strings joined while the sentences of an exercise's grammar are listed
COMPARED_LENGTH = 40  # tokens, in the sentences by which two grammars are compared
ACTION_TOKENS = 2_000  # between one pair of braces in an attribute grammar
FORMULA_NESTING = 200
VALUE_DIGITS = 1_000  # of a number that an equation works out
VALUE_SIZE = 100_000  # characters and parts, in a text, list, term or piece of code
VALUE_WORK = 5_000_000  # parts of values built, copied or compared in one evaluation
ATTRIBUTE_INPUT = 100_000  # characters, in the input of an attribute grammar
ATTRIBUTE_NODES = 200_000  # in its parse tree
DEPENDENCIES = 500_000  # nodes and edges, in its dependency graph
HEAP_CELLS = 128  # in the heap of a `%%heap` script
HEAP_TOKENS = 10_000  # in that script
HEAP_STEPS = 20_000  # taken by it and its manager
HEAP_NAME = 64  # characters, in the name of one of its variables
HEAP_DIGITS = 4  # of a number in the script, which must fit in the drawing of a cell
PASCAL_STEPS = 1_000_000
PASCAL_DEPTH = 5_000  # unfinished calls
PASCAL_CELLS = 200_000  # variables and array elements that exist at one time
ANALYSIS_PASSES = 1_000  # of the solver, over an analysis that a student defines
ANALYSIS_VALUE = 100_000  # parts, in one of its values
INSTRUCTIONS = 50_000_000  # that an interpreter runs
TRANSLATED_INSTRUCTIONS = 2_000_000_000  # in all, where the translating emulator can help
LIVE_BLOCKS = 4_000_000  # in the heap at once, while the memory checks follow each
OUTPUT_SIZE = 1 * MEGABYTE
STACK_SIZE = 8 * MEGABYTE
DATA_SIZE = 256 * MEGABYTE  # static data and the heap together
TYPED_NODES = 2_000  # in a `%%graph`
TYPED_EDGES = 100_000  # and moves, in it
NODE_NAME = 40  # characters, in the name of one of its nodes
GRAPH_NODES = 150
PICTURE_SIZE = 2 * MEGABYTE
NOTEBOOK_SIZE = 50 * MEGABYTE  # of a submission, with its outputs
NOTEBOOK_PARTS = 1_000_000  # lists and objects, in its JSON
MARKING_SECONDS = 600  # for one answer; past this, a checker has hung and a person must mark it


def allow_nesting() -> None:
    """Let a recursive pass reach the bottom of the deepest tree that we accept."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 12 * NESTING))
