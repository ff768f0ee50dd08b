// The commands that are left out of the guard's bundle, because they are large and a moment more does not matter.
export const TOOL_COMMANDS = [
  "setup",
  "init",
  "contract",
  "rule",
  "install",
  "uninstall",
  "doctor",
  "receipts",
  "pilot",
  "replay",
  "eval",
  "undo",
];
