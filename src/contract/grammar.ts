// Every form that a rule can take. The parser, the validator, the briefing, the schema and the manual read this table.
import { TAGS, type Tag } from "../effects/effect.ts";
import { checkGlob, checkLength, expandBraces, parsePathGlob } from "./glob.ts";
import { LineFault, oneOf } from "./line.ts";

export interface Form<Value = unknown> {
  /** What follows the colon, as the manual writes it. */
  takes: string;
  means: string;
  /** Throws a `LineFault` for a value that makes no sense. */
  read(text: string): Value;
  /** Its part of the sentence that explains a rule. */
  says(text: string, isNegated: boolean): string;
}

export const DEFAULT_BRANCH = "$DEFAULT";

/** What a call with that effect does. */
export const VERBS: Record<Tag, string> = {
  read: "reads",
  write: "changes files",
  delete: "deletes",
  destructive: "discards work or data",
  install_local: "installs packages",
  network: "contacts another machine",
  publish: "publishes",
  external_side_effect: "changes another system",
  unknown: "does something that the guard cannot tell",
  commit: "commits",
  push: "pushes",
  force_push: "force-pushes",
  pull_request: "opens or edits a pull request",
  merge: "merges a pull request",
  comment: "posts or edits a comment or an issue",
  deploy: "releases or deploys",
  skip_checks: "skips checks",
  add_dependency: "adds a dependency",
  install_global: "installs outside the project",
  secret: "reveals a secret",
  kill: "ends processes that this session did not start",
};

const TAG_ALIASES = new Map<string, Tag>([
  ["write_workspace", "write"],
  ["external", "external_side_effect"],
]);

const phrase = (plain: string, negated: string) => (text: string, isNegated: boolean) =>
  (isNegated ? negated : plain).replace("%", () => text.replaceAll(DEFAULT_BRANCH, "the default branch"));

/** What a rule starts with. */
export const HEADS = {
  action: {
    takes: "TAG",
    means: "Any effect with that tag",
    read: parseTag,
    says: (text) => `a call that ${VERBS[parseTag(text)]}`,
  },
  command: {
    takes: '"WORDS"',
    means: "That program with those words, and those options in any order or spelling",
    read: parseCommand,
    says: (text) => `the command \`${text}\``,
  },
  tool: {
    takes: "NAME",
    means: "A call of that tool, or of any tool of that MCP server",
    read: (text) => text.toLowerCase(),
    says: (text) => `${text.includes("*") ? "every tool like" : isServer(text) ? "every tool of" : "the tool"} ${text}`,
  },
  "command-prefix": {
    takes: "TEXT",
    means: "A line, or any command in it, that starts with the text",
    read: foldCommand,
    says: (text) => `a command that starts with \`${text}\``,
  },
} satisfies Record<string, Form>;

/** These narrow an `action:` rule by what the effect is aimed at. */
export const TARGET_QUALIFIERS = {
  path: {
    takes: "GLOB",
    means: "The file or folder",
    read: parsePathGlob,
    says: phrase("in %", "outside %"),
  },
  file: {
    takes: "new|existing|tracked",
    means: "The file is not there yet; is there; is tracked by git",
    read: parseFileState,
    says: (text, isNegated) =>
      `${isNegated ? "unless" : "if"} the file ${/^existing$/i.test(text) ? "exists" : `is ${text}`}`,
  },
  host: {
    takes: "GLOB",
    means: "The other machine",
    read: parseHost,
    says: phrase("at %", "anywhere but at %"),
  },
  ref: {
    takes: "GLOB",
    means: `The branch or tag that is acted on. ${DEFAULT_BRANCH} is the default branch`,
    read: parseRef,
    says: phrase("when aimed at %", "unless aimed at %"),
  },
  package: {
    takes: "GLOB",
    means: "The package that is added or installed",
    read: (text) => parsePattern(text.toLowerCase()),
    says: phrase("if the package is %", "unless the package is %"),
  },
  action: {
    takes: "TAG",
    means: "Only with `!`: the same command also has that effect",
    read: parseTag,
    says: (text) => `unless it ${VERBS[parseTag(text)]}`,
  },
} satisfies Record<string, Form>;

/** These narrow an `action:`, `command:` or `tool:` rule by how and where the step runs. */
export const STEP_QUALIFIERS = {
  command: {
    takes: '"WORDS"',
    means: "The command, or a wrapper or script that runs it",
    read: parseCommand,
    says: phrase("as part of `%`", "except as part of `%`"),
  },
  arg: {
    takes: "GLOB",
    means: "One of its arguments, such as an option or a commit message, or the text that it is fed",
    read: (text) => parsePattern(text.toLowerCase()),
    says: phrase("with an argument like `%`", "with no argument like `%`"),
  },
  in: {
    takes: "GLOB",
    means: "The folder that it runs in",
    read: parsePathGlob,
    says: phrase("when run in %", "when run outside %"),
  },
  branch: {
    takes: "GLOB",
    means: `The branch that is checked out. ${DEFAULT_BRANCH} is the default branch`,
    read: parseRef,
    says: phrase("while on %", "while not on %"),
  },
  worktree: {
    takes: "main|linked",
    means: "The repository's main checkout; one made by `git worktree add`",
    read: (text) => oneOf(text, ["main", "linked"], "a kind of worktree"),
    says: phrase("in a % worktree", "outside a % worktree"),
  },
  by: {
    takes: "hand",
    means: "What the agent types or edits itself, and not what a project's script or a generator does",
    read: (text) => oneOf(text, ["hand"], "a way to do it"),
    says: phrase("when the agent does it by hand", "when a script or a generator does it"),
  },
} satisfies Record<string, Form>;

export const QUALIFIERS = { ...TARGET_QUALIFIERS, ...STEP_QUALIFIERS };

/** Any rule may end with these. */
export const NOTES = {
  unless: {
    takes: "asked|recoverable",
    means: "Not what the user asked for (only in `requires_user`); not what can be brought back",
    read: (text) => oneOf(text, ["asked", "recoverable"], "an exception"),
    says: (text) => (text === "asked" ? "unless the user asked for it" : "unless it can be brought back"),
  },
  name: {
    takes: '"TEXT"',
    means: "Is shown instead of the rule's text",
    read: (text) => text,
    says: (text) => `"${text}"`,
  },
  why: {
    takes: '"TEXT"',
    means: "Is told to the agent with a refusal, so say what to do instead",
    read: (text) => text,
    says: (text) => `The agent is told: ${text}`,
  },
} satisfies Record<string, Form>;

/** These may follow `evidence:KIND`. */
export const EVIDENCE_QUALIFIERS = {
  command: { takes: '"COMMAND"', means: "The one command that counts" },
  path: { takes: "GLOB", means: "The files that it is about. Other changes neither call for it nor make it stale" },
  changed: { takes: "GLOB", means: "With `evidence:file`: a file there must have changed in the session too" },
  before: { takes: "TAG", means: "A call with that effect is refused until the evidence is fresh" },
};

/** Such as `action:TAG, tool:NAME`. */
export function usageOf(forms: Record<string, Pick<Form, "takes">>): string[] {
  return Object.entries(forms).map(([name, { takes }]) => `${name}:${takes}`);
}

export function parseTag(text: string): Tag {
  return TAG_ALIASES.get(text.toLowerCase()) ?? oneOf(text, TAGS, "an action");
}

/** The form in which commands are compared with a prefix. */
export function foldCommand(text: string): string {
  return text.trim().replace(/\s+/g, " ").toLowerCase();
}

/** Hosts name an MCP tool `mcp__SERVER__TOOL`. */
export function isServer(tool: string): boolean {
  return /^mcp__(?!.*__)./i.test(tool);
}

function parseFileState(text: string) {
  if (/[./*]/.test(text)) throw new LineFault(`file: takes new, existing or tracked. For a name, write path:${text}.`);
  return oneOf(text, ["new", "existing", "tracked"], "a state of a file");
}

function parseHost(text: string): string {
  if (!/\/|:\d+$/.test(text)) return checkGlob(text);
  throw new LineFault("host: takes a name alone, such as example.com, with no scheme, port or path.");
}

function parseRef(text: string): string {
  return checkGlob(text.replace(/^refs\/(?:heads|tags)\//, ""));
}

/** The patterns that its braces stand for. */
function parsePattern(text: string): string[] {
  return expandBraces(checkLength(text));
}

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** The words of each command that its braces stand for. */
function parseCommand(text: string): string[][] {
  if (/[|;&<>]/.test(text.replace(QUOTED, ""))) {
    throw new LineFault(
      "command: takes one command, with no pipe, list or redirect. " +
        "Name the part that matters, or write {a,b} for either.",
    );
  }
  if (/^\w+=|^-/.test(text)) throw new LineFault("command: starts with a program. Write * for any program.");
  // Editors turn "--" into a dash, and the rule would then meet nothing.
  const [dashed] = /(?<=\s)[–—]-?\w\S*/.exec(text.replace(QUOTED, "")) ?? [];
  if (dashed) throw new LineFault(`"${dashed}" starts with a dash. An option starts with - or --.`);
  // As in the hosts' patterns, the `*` of `git commit*--no-verify` stands between two words.
  const commands = parsePattern(text.replace(/\*(?=--\w)/g, "* "));
  return commands.map((each) => (each.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2")));
}
