// Connects OpenCode to wtk-handoff: a brief in each request, guards before tool calls, and the MCP server.
import { execFile } from "node:child_process"

const GUARDED = ["bash", "edit", "multiedit", "write", "apply_patch", "patch"]

// With a copy in the project and one in the user's settings, both are handed the same objects.
const handled = (globalThis[Symbol.for("wtk-handoff")] ??= new WeakSet())
const isFirst = (object) => !handled.has(object) && Boolean(handled.add(object))

// No fault of ours may stop the agent, so any failure is an empty reply.
const hook = (event) =>
  new Promise((resolve) => {
    const done = (_, stdout) => resolve(stdout)
    const child = execFile("wtk-handoff", ["hook", "opencode"], { timeout: 10_000 }, done)
    child.stdin?.on("error", () => {}).end(JSON.stringify(event))
  })
    .then((stdout) => JSON.parse(stdout))
    .catch(() => ({}))

export const WtkHandoff = async ({ client, directory }) => {
  const loaded = Date.now()
  const sessions = new Map()
  const briefs = new Map()

  // A subagent has a session of its own. It is sent under the id of the session that the user began.
  const lookUp = async (id) => {
    const found = await client?.session?.get({ path: { id } }).catch(() => undefined)
    const { parentID, time } = found?.data ?? {}
    if (parentID) return { session_id: (await session(parentID)).session_id, agent_id: id }
    return { session_id: id, source: time?.created < loaded ? "resume" : "startup" }
  }
  const session = (id) => sessions.get(id) ?? sessions.set(id, lookUp(id)).get(id)
  const send = async (name, id, more) =>
    hook({ hook_event_name: name, cwd: directory, ...(await session(id)), ...more })

  return {
    config: async (config) => {
      config.mcp ??= {}
      config.mcp["wtk-handoff"] ??= { type: "local", command: ["wtk-handoff", "mcp", "serve"] }
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.WTK_HANDOFF_SESSION = sessionID
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID || !isFirst(output)) return
      if (!briefs.has(sessionID)) briefs.set(sessionID, send("SessionStart", sessionID))
      const brief = (await briefs.get(sessionID)).hookSpecificOutput?.additionalContext
      if (brief) output.system.push(brief)
    },
    "experimental.session.compacting": async ({ sessionID }, output = {}) => {
      if (!isFirst(output)) return
      await send("PreCompact", sessionID)
      briefs.set(sessionID, send("SessionStart", sessionID, { source: "compact" }))
    },
    "tool.execute.before": async ({ tool, sessionID }, output) => {
      if (!GUARDED.includes(tool) || !isFirst(output)) return
      const reply = await send("PreToolUse", sessionID, { tool_name: tool, tool_input: output.args })
      if (reply.systemMessage) client?.tui?.showToast({ body: { message: reply.systemMessage, variant: "warning" } }).catch(() => {})
      const reason = reply.hookSpecificOutput?.permissionDecisionReason
      if (reason) throw new Error(reason)
    },
    // The MCP server is not told the session, so the hook links it to the task.
    "tool.execute.after": async ({ tool, sessionID, args }) => {
      if (tool.endsWith("handoff_checkpoint")) await send("PostToolUse", sessionID, { tool_name: tool, tool_input: args })
    },
  }
}
