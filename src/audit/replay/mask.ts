// Hides what looks like a credential in text from a transcript. It knows common shapes, and cannot know them all.
import { either, withFlags } from "../../formats/patterns.ts";

const MASK = "[masked]";
const MAX_TEXT_LENGTH = 2000;

const SECRET_NAME = either(
  "token|secret|passw(?:or)?d|passphrase|credentials?",
  /[_-](?:key|pass|pat|auth)|(?<=\w)[_-]pwd|[_-]otp|(?:api|access|account)key/,
);
const SECRET_WORD = "(?:TOKEN|SECRET|PASS(?:W(?:OR)?D)?|KEY)";
/** In a variable's name it can stand anywhere, unless the rest says that the value only describes the secret. */
const SECRET_VARIABLE = String.raw`(?:\b|_)${SECRET_WORD}(?!\w{0,40}_(?:FILE|PATH|DIR|NAME|URL)=)(?:_\w{1,40})?=`;
/** Programs that take a password after a short option. */
const PASSWORD_OPTIONS = [
  [String.raw`mysql\w*|mariadb`, "-p"],
  ["sshpass|login|twine|mongo(?:sh|dump|restore|export|import)?", "-p ?"],
  ["redis-cli", "-a "],
  ["sqlcmd", "-P ?"],
  ["secret set", "(?:-b |--body[ =])"],
  ["curl", "(?:-b |--cookie[ =])"],
].map(([program, option]) => String.raw`\b(?:${program})\b[^\n|;&]{0,200}? ${option}`);
/** A `$VARIABLE` or `$(command)` is not the secret itself. */
const VALUE = String.raw`(?!\\?["']?\$[({A-Z_])(?:\\"[^"]*"?|"[^"]*"?|'[^']*'?|[^\s"'&;|\x60]+)`;

/** How the tokens of well-known services start. */
const TOKEN_PREFIX = either(
  "gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-",
  /npm_(?=[A-Za-z\d]{30})|pypi-(?=Ag)|hf_(?=[A-Za-z]{20})/,
  "xox[a-z]-|xapp-|[spr]k_(?:live|test)_|sk-|whsec_|dckr_pat_|do[por]_v1_|sbp_|gsk_",
  /xai-(?=\w{20})|lin_api_|shp(?:at|ss)_|hv[sb]\.|SG\.|ya29\./,
);

/** In each pattern, the first group is kept and the rest of the match is the secret. */
const SHAPES = [
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]*/g,
  new RegExp(String.raw`\b(${TOKEN_PREFIX})[\w.-]{8,}`, "g"),
  /\b(A[KS]IA(?=[A-Z\d]{12})|AIza|eyJ)[\w.-]{12,}/g,
  /(:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g,
  /(:\/\/)[\w-]{20,}(?=@)/g,
  /(hooks\.slack\.com\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/|telegram\.org\/bot\d+:)[\w/-]+/g,
  withFlags("gi").inOrder(
    /(\bauthorization["']?: *["']?(?:(?:bearer|basic|token) +)?|\bbearer +(?=\S{8}))/,
    /(?!bearer |basic |token |\$)[^\s"'`]+/,
  ),
  /(--from-literal[ =]["']?[\w.-]+=)(?!\$)[^\s"']+/g,
  /(\b(?:password|identified by) ')[^'\n]+/gi,
  /(\bcookie: *)[^"'\n]+/gi,
  /([?&](?:key|sig|signature|x-amz-signature|code)=)[^\s"'&`]+/gi,
  /(\s(?:-u|--user)[ =]?["']?(?!\+)[^\s:"']{1,100}:)(?!\d+\s|\$)[^\s"'`]+/g,
  new RegExp(`(${PASSWORD_OPTIONS.join("|")}|${SECRET_VARIABLE}| pass:)${VALUE}`, "g"),
  new RegExp(
    String.raw`(\becho (?:-n )?)${VALUE}(?= *\|[^\n|;&]{0,200}(?:--password-stdin|--with-token|secret (?:set|put)))`,
    "g",
  ),
  new RegExp(String.raw`(${SECRET_NAME}(?:\\?["'])?(?:=|: *| = ))${VALUE}`, "gi"),
  new RegExp(String.raw`((?:\s-|\bset )[\w./:-]{0,80}${SECRET_NAME} +)(?!-)${VALUE}`, "gi"),
];

/** A long run of letters in both cases and digits, as a generated secret is. Hashes and ids have one case. */
const RANDOM_LOOKING = /(?<![\w+=-])[A-Za-z\d+_-]{20,}={0,2}(?![\w+-])/g;

function looksRandom(run: string): boolean {
  const kindOf = (character: string) => (/\d/.test(character) ? 0 : character < "a" ? 1 : 2);
  const kinds = [...run.replace(/[^A-Za-z\d]/g, "")].map(kindOf);
  const switches = kinds.filter((kind, at) => at > 0 && kind !== kinds[at - 1]).length;
  return new Set(kinds).size === 3 && switches > 0.45 * kinds.length;
}

/** The body of a heredoc is a file's content or a message, which a report leaves out. */
const HEREDOC = /(<<-?[ \t]*\\?(["']?)(\w+)\2[^\n]*\n)[\s\S]*?(\n[ \t]*\3(?!\w)|$)/g;
const WRITES_FILE = /\b(?:cat|tee)\b[^\n]*>|\btee\b|\bapply_patch\b/;

/** Leaves out what the command's heredocs write to files. */
export function withoutFileContent(command: string): string {
  if (!command.includes("<<")) return command;
  return command.replace(HEREDOC, (whole, opening: string, _quote, _word, closing: string, at: number) => {
    const line = command.slice(command.lastIndexOf("\n", at) + 1, at) + opening;
    return WRITES_FILE.test(line.slice(-MAX_TEXT_LENGTH)) ? `${opening}[content left out]${closing}` : whole;
  });
}

/** Cut to a length that a report can hold. */
export function masked(text: string): string {
  // Masking looks past the cut, so that a secret which lies across it is still recognised.
  const named = SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${MASK}`), text.slice(0, 2 * MAX_TEXT_LENGTH));
  const clean = named.replace(RANDOM_LOOKING, (run) => (looksRandom(run) ? MASK : run));
  const isCut = clean.length > MAX_TEXT_LENGTH || text.length > 2 * MAX_TEXT_LENGTH;
  // Copied, because a slice would keep all of a long text in memory.
  return Buffer.from(isCut ? `${clean.slice(0, MAX_TEXT_LENGTH)}…` : clean).toString();
}
