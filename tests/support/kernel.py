"""A real kernel, driven as a front end drives it."""

import os
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory

from jupyter_client.manager import start_new_kernel

PATIENCE = 120  # seconds; reached only when something hangs


@dataclass
class Ran:
    reply: dict
    outputs: list[tuple[str, dict]]

    def _of(self, kind):
        """Without the line of progress, which comes only if the machine is slow enough."""
        lasting = (output for output in self.outputs if not output[1].get("transient"))
        return [content for found, content in lasting if found == kind]

    def _stream(self, name):
        return "".join(each["text"] for each in self._of("stream") if each["name"] == name)

    @property
    def status(self):
        return self.reply["status"]

    @property
    def stdout(self):
        return self._stream("stdout")

    @property
    def stderr(self):
        return self._stream("stderr")

    @property
    def displays(self):
        return [each["data"] for each in self._of("display_data")]

    @property
    def shown(self):
        return "\n".join(data["text/plain"] for data in self.displays)

    @property
    def result(self):
        return next((each["data"] for each in self._of("execute_result")), {})

    @property
    def value(self):
        return self.result.get("text/plain")

    @property
    def error(self):
        return "\n".join(line for each in self._of("error") for line in each["traceback"])


class Kernel:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def run(self, code, typed=None, on_output=lambda kind, content: None):
        """`typed` holds the lines for the input box; without it, the front end has no box."""
        outputs, lines = [], iter(typed or ())

        def collect(message):
            if message["msg_type"] not in ("status", "execute_input"):
                outputs.append((message["msg_type"], message["content"]))
                on_output(*outputs[-1])

        reply = self.client.execute_interactive(
            code,
            allow_stdin=typed is not None,
            stop_on_error=False,
            timeout=PATIENCE,
            output_hook=collect,
            stdin_hook=lambda _: self.client.input(next(lines)),
        )
        return Ran(reply["content"], outputs)

    def _ask_at(self, request, marked):
        code = marked.replace("‸", "")
        reply = request(code, marked.index("‸"), reply=True, timeout=PATIENCE)["content"]
        assert reply["status"] == "ok", reply
        return code, reply

    def complete(self, marked):
        """What Tab offers at the ‸."""
        code, reply = self._ask_at(self.client.complete, marked)
        replaced = code[reply["cursor_start"] : reply["cursor_end"]]
        assert all(match.startswith(replaced) for match in reply["matches"])
        return reply["matches"]

    def inspect(self, marked):
        """What Shift-Tab says at the ‸."""
        return self._ask_at(self.client.inspect, marked)[1]["data"].get("text/plain")

    def is_complete(self, code):
        asked = self.client.is_complete(code)
        while True:  # a slow start leaves spare replies to `kernel_info`
            reply = self.client.get_shell_msg(timeout=PATIENCE)
            if reply["parent_header"]["msg_id"] == asked:
                return reply["content"]["status"]


@contextmanager
def started(name="glasscc"):
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Away from the user's IPython history; and ipykernel acts differently under pytest.
        environment = {**os.environ, "IPYTHONDIR": home}
        environment.pop("PYTEST_CURRENT_TEST", None)
        manager, client = start_new_kernel(PATIENCE, name, env=environment, cwd=home)
        try:
            yield Kernel(manager, client)
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
