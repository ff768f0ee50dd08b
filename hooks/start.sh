# Starts the guard: `start.sh HOST` for one event, or `start.sh --warm HOST` for a whole session.
# A host's PATH may hold an old Node or none, so `efg install` lists its own in the file `node` beside this one.
hooks=${0%/*}
export EFG_HOST_PID=$PPID
# A desktop app lacks the shell's variables too, and would not find the user's contract where this one has moved it.
if [ -z "${XDG_CONFIG_HOME-}" ] && [ -f "$hooks/config-home" ]; then
  IFS= read -r moved <"$hooks/config-home"
  [ -d "$moved/execution-fidelity-guard" ] && export XDG_CONFIG_HOME="$moved"
fi
if [ -f "$hooks/node" ]; then
  while IFS= read -r node <&3; do
    [ -x "$node" ] && exec "$node" "$hooks/hook.cjs" "$@" 3<&-
  done 3<"$hooks/node"
fi

# A Node that is too old, or a shim with none behind it, fails before it reads the event.
set -f
IFS=:
for folder in $PATH; do
  case $folder in /*) [ -x "$folder/node" ] || continue ;; *) continue ;; esac
  "$folder/node" "$hooks/hook.cjs" "$@"
  status=$?
  case $status in 1 | 126 | 127) ;; *) exit $status ;; esac
done

# Copilot CLI would drop the notice below, so its hook command has one of its own.
case $1 in --warm | copilot) exit 1 ;; esac
IFS= read -r event
case $event in
  *'"UserPromptSubmit"'*) ;;
  *) exit 0 ;;
esac
notice='Execution Fidelity Guard is OFF: it found no Node 20.19 or later to run on.'
notice="$notice With such a Node, run \`efg setup\` in a terminal, then start a new session."
context="{\"hookEventName\":\"UserPromptSubmit\",\"additionalContext\":\"Tell the user: $notice\"}"
echo "{\"systemMessage\":\"$notice\",\"hookSpecificOutput\":$context}"
