"""Give a global its first value in memory."""

from collections.abc import Mapping

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.machine.memory import Memory


def write_initial(memory: Memory, data: ir.Global, addresses: Mapping[str, int]) -> None:
    """`addresses` says where it is, and every global that it points at."""
    for datum in data.data:
        address = addresses[data.variable.name] + datum.offset
        match datum.value:
            case bytes(text):
                memory.write(address, text)
            case ir.Const(number, scalar):
                memory.store(address, scalar, number)
            case ir.Address(variable):
                memory.store(address, Scalar.POINTER, addresses[variable.name] + datum.addend)
