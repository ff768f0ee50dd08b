# Sourced before each tool call, with the host's name, the plugin's folder and the roster's folder as arguments.
# A host lets a call run when the warm guard is gone, so unless every one of them is alive this starts the cold hook.
# It uses builtins only. src/hook/warm/roster.ts keeps the roster and applies the same test.
[ -z "${ZSH_VERSION-}" ] || emulate sh
for entry in "$3/$PPID".*; do
  pid=${entry##*.}
  # A killed process answers `kill -0` until its parent reaps it, but has no working directory.
  if [ -d /proc/self ]; then [ -e "/proc/$pid/cwd" ]; else kill -0 "$pid" 2>/dev/null; fi ||
    exec node "$2/hooks/hook.cjs" "$1"
done
