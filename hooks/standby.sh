# Sourced beside each call to the warm guard, with the host's name, the plugin's folder and the roster's folder.
# A host lets a call run when the warm guard is gone, so unless every one of them is alive this starts the cold hook.
# It uses builtins only. src/hosts/roster.ts keeps the roster and applies the same test.
[ -z "${ZSH_VERSION-}" ] || emulate sh
for entry in "$3/$PPID".*; do
  pid=${entry##*.}
  # A killed process takes signals until its parent reaps it, but has no working directory.
  # CONT wakes a suspended guard, which the host would wait for and then run the call.
  { [ ! -d /proc/self ] || [ -e "/proc/$pid/cwd" ]; } && kill -CONT "$pid" 2>/dev/null ||
    exec /bin/sh "$2/hooks/start.sh" "$1"
done
