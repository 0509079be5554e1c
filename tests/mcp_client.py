"""Lists and calls every MCP tool with the official Python client, in each protocol mode.

Usage: python tests/mcp_client.py BINARY

The client checks each result against the tool's output schema, and this script checks each call
against the input schema.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters

# Each mode of the client, and the protocol version that it must arrive at.
MODES = {"legacy": "2025-11-25", "auto": "2026-07-28", "2026-07-28": "2026-07-28"}


def expect(found, expected):
    if found != expected:
        raise AssertionError(f"expected {expected!r}, found {found!r}")


def make_project(scratch):
    """A repository with one Claude Code session, and the environment that leads to both."""
    project = scratch / "app"
    env = {"HOME": str(scratch), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    project.mkdir()
    for command in (["init", "-q"], [*identity, "commit", "-q", "--allow-empty", "-m", "Start"]):
        subprocess.run(["git", *command], cwd=project, env=env, check=True)

    log = scratch / ".claude/projects/app/one.jsonl"
    log.parent.mkdir(parents=True)
    with log.open("w") as lines:
        for hour, prompt in enumerate(["Cap retries at 2", "Add a cancellation case"]):
            line = {
                "type": "user",
                "sessionId": "one",
                "cwd": str(project),
                "timestamp": f"2026-01-02T1{hour}:00:00.000Z",
                "message": {"role": "user", "content": prompt},
            }
            print(json.dumps(line), file=lines)
    return project, env


class Tools:
    """Calls tools, and remembers which of those listed have not been called."""

    def __init__(self, client, listed):
        self.client = client
        self.schemas = {tool.name: tool.input_schema for tool in listed}
        self.uncalled = set(self.schemas)
        for tool in listed:
            Draft202012Validator.check_schema(tool.input_schema)
            Draft202012Validator.check_schema(tool.output_schema)

    async def call(self, name, **arguments):
        Draft202012Validator(self.schemas[name]).validate(arguments)
        result = await self.client.call_tool(name, arguments)
        expect(json.loads(result.content[0].text), result.structured_content)
        self.uncalled.discard(name)
        return result.structured_content


async def use_history(tools, prefix):
    first, second = "claude/one/1", "claude/one/2"
    found = await tools.call(f"{prefix}_search", source="agent", query="retries", save="kept")
    expect(found["anchors"], [first])
    around = await tools.call(f"{prefix}_zoom", context=1, detail="workset")
    expect(around["anchors"], [first, second])
    later = await tools.call(f"{prefix}_filter", since="2026-01-02T11:00:00Z")
    expect(later["anchors"], [second])
    shown = await tools.call(f"{prefix}_show", source="@kept[1]", mode="full")
    expect(shown["contents"][0]["content"], "Cap retries at 2")
    if prefix == "sivtr":
        status = await tools.call("sivtr_status")
        expect([saved["name"] for saved in status["vars"]], ["kept", "last"])

    refused = await tools.client.call_tool(f"{prefix}_show", {"source": "@kept[2]"})
    expect(refused.is_error, True)
    expect(json.loads(refused.content[0].text)["error"]["code"], "invalid-index")


async def use_record(tools):
    expect((await tools.call("handoff_recover"))["verdict"], "empty")
    await tools.call(
        "handoff_checkpoint",
        task="retry",
        objective="Uploads retry",
        next="Add the cancellation case",
        constraints=["Cap retries at 2"],
        asks=["Remove the old endpoint"],
        checks=[{"claim": "It builds", "proof": "true"}],
        runtime=["A server on port 8080"],
    )
    expect((await tools.call("handoff_recover"))["verdict"], "blocked")
    await tools.call("handoff_approve", id="A1", source="chat")
    expect((await tools.call("handoff_status"))["tasks"][0]["verdict"], "ready")

    owner, successor = {"as": "first"}, {"as": "second"}
    await tools.call("handoff_dispatch", action="start", work="tests", role="builder", **owner)
    expect((await tools.call("handoff_recover"))["dispatches"][0]["id"], "W1")
    await tools.call("handoff_dispatch", action="update", id="W1", state="returned", **owner)
    await tools.call("handoff_transfer", action="offer", to="builder", reason="Full", **owner)
    token = (await tools.call("handoff_recover", **successor))["ownership"]["token"]
    accepted = await tools.call("handoff_transfer", action="accept", token=token, **successor)
    expect(accepted["ownership"]["owner"], "second")


async def check(binary, mode, prefix):
    with tempfile.TemporaryDirectory() as scratch:
        project, env = make_project(Path(scratch).resolve())
        args = ["mcp", "serve", *(["--sivtr-names"] if prefix == "sivtr" else [])]
        server = StdioServerParameters(command=binary, args=args, env=env, cwd=project)
        async with Client(server, mode=mode) as client:
            expect(client.protocol_version, MODES[mode])
            tools = Tools(client, (await client.list_tools()).tools)
            await use_history(tools, prefix)
            await use_record(tools)
            expect(tools.uncalled, set())
    print(f"ok: {len(tools.schemas)} tools in mode {mode}, with {prefix}_search")


async def main(binary):
    for mode in MODES:
        for prefix in ("handoff", "sivtr"):
            await asyncio.wait_for(check(binary, mode, prefix), timeout=120)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    asyncio.run(main(os.path.abspath(sys.argv[1])))
