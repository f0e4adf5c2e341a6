"""Reach globals, and locals whose address is taken, only by loads and stores.

Any store or call may change such a variable. Once that is spelt out, each name that is left changes
only where it is assigned, and could live in a register.
"""

from glasscc.ir import code as ir
from glasscc.ir.code import Address, Operand, scalar_of
from glasscc.ir.operands import changed, reading, used_by, variables_of, written_by
from glasscc.optimize.editor import Editor
from glasscc.optimize.memory import Aliases
from glasscc.optimize.reasons import LivesInMemory


def spell_out_memory(editor: Editor) -> None:
    exposed = Aliases(editor.function).exposed
    for instruction in editor.function.body if exposed else ():
        if named := tuple(dict.fromkeys(v for v in variables_of(instruction) if v in exposed)):
            editor.change(
                {instruction: _spelt_out(editor, instruction, exposed)}, LivesInMemory(named)
            )


def _spelt_out(
    editor: Editor, instruction: ir.Instruction, exposed: frozenset[ir.Var]
) -> list[ir.Instruction]:
    span = instruction.span
    code: list[ir.Instruction] = []
    loaded: dict[Operand, Operand] = {}
    for variable in used_by(instruction):
        if variable in exposed and variable not in loaded:
            loaded[variable] = value = editor.temporary(scalar_of(variable))
            code.append(ir.Load(value, Address(variable), span=span))
    new, dest = reading(instruction, lambda x: loaded.get(x, x)), written_by(instruction)
    if dest is None or dest not in exposed:
        return [*code, new]
    if isinstance(new, ir.Copy):
        return [*code, ir.Store(Address(dest), new.source, span=span)]
    result = editor.temporary(scalar_of(dest))
    return [*code, changed(new, dest=result), ir.Store(Address(dest), result, span=span)]
