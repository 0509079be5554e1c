# Stores something of every kind, for a new frozen sample. It starts in the tests' Lean project.
set -eu

git init -q --bare --template= ../remote
git remote add origin ../remote

printf 'version = 3\n[deep_review]\ncadence = "slice"\n' > .wtk.toml
for provider in claude codex cursor; do
  mkdir -p .$provider/agents
  echo "[models.$provider]" >> .wtk.toml
  for role in planner implementer verifier explorer deep_reviewer designer; do
    echo "$role = { model = \"large\", effort = \"high\" }" >> .wtk.toml
    file=.$provider/agents/$(echo $role | tr _ -)
    case $provider in
      claude) printf '%s\n' --- 'model: large' 'effort: high' --- > $file.md ;;
      cursor) printf '%s\n' --- 'model: large[effort=high]' --- > $file.md ;;
      codex) printf '%s\n' 'model = "large"' 'model_reasoning_effort = "high"' \
        'developer_instructions = ""' > $file.toml ;;
    esac
  done
done
wtk-handoff route freeze retry-policy --native-provider claude --override verifier=codex
rm -r .wtk.toml .claude .codex .cursor

mkdir .claude
echo '{ "model": "large" }' > .claude/settings.json
wtk-handoff install claude
git add -A
git commit -qm 'Freeze the route'

# A task that two clones began, an id that both gave out, and an ending.
git clone -q . ../mate
wtk-handoff -C ../mate checkpoint retry-policy --next Start --decision 'Cap at five'
git -C ../mate commit -qam Decide
wtk-handoff checkpoint retry-policy --next Start --decision 'Cap at three'
git commit -qam Decide
git pull -q --no-rebase --no-edit -s ours ../mate
wtk-handoff checkpoint retry-policy --drop D2 --because 'Too many'

# A plan that is followed, guards, a witness, a grant that is spent, a denial, and saved work.
printf '# Plan\n\n- [x] Add the queue\n- [ ] Add the cap\n' > PLAN.md
git add PLAN.md
git commit -qm Plan
echo draft > draft.txt
wtk-handoff checkpoint planned --plan PLAN.md --ask Push --guard 'git push'
rm draft.txt
wtk-handoff checkpoint planned
mkdir -p ~/.claude/projects/app
echo '{"type":"user","sessionId":"s","cwd":"'"$PWD"'","timestamp":"2100-01-01T00:00:00Z","message":{"content":"Yes"}}' \
  > ~/.claude/projects/app/s.jsonl
wtk-handoff approve planned --id A1 --source 'The chat' --once --witness claude/s/1
rm -r ~/.claude
for call in spends is-denied; do
  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git push"}}' | wtk-handoff hook claude
done
wtk-handoff checkpoint project --limit 'No migration' --guard 'edit:migrations/**'

# A record with every kind of item, uncommitted work, results, and a transfer through a remote.
echo jitter=full >> src/retry.sh
wtk-handoff checkpoint retry-policy --phase build --next 'Add the *cancellation* case' --needs C1 \
  --constraint 'Keep the backoff (AD-004)' --limit 'No deploy --> ever' --decision 'Jitter is füll' \
  --tried 'A fixed delay: it stampedes' \
  --ask 'Remove the endpoint' --ask 'Drop the table' --ask 'Raise the cap' --ask 'Rename it' \
  --blocker 'Staging is down' --until Monday --independent-of A1,A2,B1 \
  --runtime 'Mock server on 8081' --ref 'pr=#41' --enabled-mcp browser --used skill=tdd \
  --complexity bounded --risk 'Retry storms' --topology 'One builder' --review 'It is sound'
wtk-handoff approve retry-policy --id A2 --deny --source 'The chat'
wtk-handoff approve retry-policy --id A3 --covers AGENTS.md --source 'The chat'
wtk-handoff checkpoint retry-policy --drop A4 --because 'Not needed'
wtk-handoff prove retry-policy || test $? = 3
wtk-handoff --as first transfer offer retry-policy --to implementer --slice S1 --reason Full --remote origin
token=$(wtk-handoff --json recover retry-policy | sed 's/.*"token":"\([^"]*\)".*/\1/')
wtk-handoff --as second transfer accept retry-policy --token "$token" --remote origin
wtk-handoff --as second dispatch start retry-policy --work S2 --role implementer --remote origin

# A pointer, a record that moved into its checklist, a private task on offer, and an Agentit state.
wtk-handoff checkpoint project --active retry-policy
mkdir .tasks .checks
printf '## Intent\n\nExport reports.\n' > .tasks/export.md
wtk-handoff checkpoint export --next 'Write the checks' --limit 'No new dependency'
printf '**C1** - It looks right\nProof: look at it\n' > .checks/export.md
wtk-handoff prove export --check C1 --observed pass --note 'It does'
wtk-handoff checkpoint export --done
WTK_HANDOFF_SESSION=one wtk-handoff checkpoint notes --objective 'Tidy the notes' \
  --check 'They exist' --proof 'test -f AGENTS.md' --inputs '*.md' --next 'Sort them' --after C1 \
  --check 'They are sorted' --proof 'printf "TAP version 13\n1..2\nok 1\nnot ok 2\n"'
wtk-handoff prove notes || test $? = 3
wtk-handoff --as first transfer offer notes --to implementer --reason Full
wtk-handoff continuity init 'Ship the uploader'
wtk-handoff checkpoint agentit --next 'Measure it'
wtk-handoff continuity checkpoint measured 'A note'

wtk-handoff search handoff --query cancellation --save thread
