// Which files and variables hold credentials, and which of them a search would show.

import { memoizeWeakly } from "../formats/memoize.ts";
import { anyOf, either, ignoringCase, pattern } from "../formats/patterns.ts";
import type { Effect } from "./effect.ts";
import type { Facts } from "./facts.ts";
import { baseName, childOf, resolvePath, resolveTarget } from "./paths.ts";
import { matchesGlob } from "./shell/globs.ts";
import { splitName, valueFrom } from "./unresolved.ts";

/** Where a command runs. */
interface Place {
  cwd: string | null;
  disk: Facts;
}

/** These count only as a name's last words: `DB_PASS`, but not `BYPASS`. */
const SECRET_LAST_WORDS = either(
  "PASS(?:WD|PHRASE)?|SECRET|PAT",
  "DSN|(?:DATABASE|DB|POSTGRES|MONGO(?:DB)?|REDIS|WEBHOOK)_UR[IL]|CONNECTION_STRING",
  "MNEMONIC|(?:DB|MYSQL)_PWD",
);
/** These count however they are joined on: `PGPASSWORD`. */
const SECRET_ENDING = "(?:TOKEN|PASSWORD|APIKEY|_KEY|_KEY_BASE|_SK|(?<!APPLICATION)_CREDENTIALS)";
const SECRET_VARIABLE = anyOf(`(?:^|_)${SECRET_LAST_WORDS}$`, `${SECRET_ENDING}$`);
const PLAIN_VARIABLE = anyOf(
  "(?:^|_)(?:PUB|CACHE|SORT|S3|OBJECT|ISSUE|PROJECT|SSH)_KEY$",
  "(?:^|_)(?:PUBLIC|PUBLISHABLE|ANON|PAGE|NEXT)_(?:KEY|TOKEN)$",
  // Azure's services call their master key the primary one.
  "(?:^|TABLE_|MODEL_|DEFAULT_)PRIMARY_KEY$",
  // Bundlers hand these to the browser.
  "^(?:NEXT_PUBLIC|VITE)_",
  "^PASS$",
);

export function isSecretVariable(name: string): boolean {
  return SECRET_VARIABLE.test(name) && !PLAIN_VARIABLE.test(name);
}

export function secretVariable(name: string): string {
  return valueFrom([{ tag: "secret", resource: `$${name}` }]);
}

/** Words with which one looks for a credential. */
export const SECRET_WORD = /key|token|secret|passw|credential|\bsk[-_]|ghp_|AKIA|(?:database|db)_ur[il]/i;

/** Nearly every path is ruled out by this one test. */
const MAY_HOLD_SECRETS = ignoringCase.anyOf(
  "env|secret|cred|key|token|auth|pass|rc$|config|hosts|shadow|account|adminsdk|id_|kaggle|profile$",
  /database\.|settings|\.(?:ssh|aws|pem|p\d+|pfx|jks|ppk|cnf|vars|tf\w+|s3cfg|boto|mcp|claude)\b/,
);

const HOLDS_NONE = ignoringCase.anyOf(
  // Templates and encrypted files: `.env.example`, `secrets.enc.yaml`, `sample.env`.
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema|enc|encrypted|vault)\b[^/]*$/,
  /(?:^|\/)(?:example|sample|template)[^/]*$/,
  // Public keys, prose and code.
  /(?<!wp-config)\.(?:pub|md|[cm]?[jt]sx?|py|rb|go|rs|java|php|sh)$/,
  /\/(?:node_modules|testdata|_*fixtures_*)\//,
);

/** Files that exist to hold credentials. Each pattern is the end of a path. */
const CREDENTIAL_FILES = [
  /\.env(?:[.-](?!test|ci\b)[\w.-]+|_\w+)?|(?:prod\w*|staging|secrets?|local)\.env|\.dev\.vars|\.secrets?/,
  /id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*|\.ssh\/(?!config|known_hosts|authorized_keys|allowed_signers)[^/]+/,
  /[^/]+\.(?:p12|pfx|p8|jks|keystore|ppk)|master\.key|[^/]*priv[^/]*\.(?:pem|key)/,
  /[._]netrc|\.pgpass|\.git-credentials|\.pypirc|\.vault-token|\.htpasswd|etc\/shadow|proc\/[^/]+\/environ/,
  /\.(?:aws|gem|cargo)\/credentials(?:\.toml)?|\.aws\/(?:sso|cli)\/cache\/[^/]+|\.kube\/config|\.docker\/config\.json/,
  /gh\/hosts\.yml|gcloud\/[^/]*(?:credentials|tokens)[^/]*|\.azure\/[^/]*token[^/]*|\.codex\/auth\.json|rclone\.conf/,
  /\.?credentials(?:\.tfrc)?\.json|client_secret[^/]*\.json|[^/]*(?:service[-_]?account|adminsdk)[^/]*\.json/,
  /\.?huggingface\/(?:stored_)?tokens?|kaggle\.json|\.s3cfg|\.boto|\.databrickscfg|oauth_creds\.json|wp-config\.php/,
  /\.gnupg\/private-keys[^/]*\/[^/]+|run\/secrets\/(?:.*\/token|[^/]+)/,
];

/** These are judged by their text. Without it, the first are taken to hold credentials and the second not to. */
const LIKELY_FILES = [
  /(?![^/]*(?:cert|chain|pub|crt|bundle|\bca\b))[^/]+\.(?:pem|key)/,
  /secrets?\.(?:json|ya?ml|toml)|credentials(?:\.ya?ml)?|[^/]*kubeconfig|[^/]+\.(?:env|tfstate)|\.my\.cnf|token\.json/,
  /(?:home|users)\/[^/]+\/\.npmrc|root\/\.npmrc/,
];
const POSSIBLE_FILES = [
  /\.env\.[\w.-]+|\.envrc|\.npmrc|\.yarnrc\.yml|auth\.json|[^/]+\.(?:tfvars|pem)|\.aws\/config|\.terraformrc/,
  /\.(?:bash|zsh)rc|\.(?:bash_|z)?profile|\.zshenv/,
  /\.mcp\.json|\.claude\.json|local\.settings\.json|config\/database\.yml/,
];

const pathEndingIn = memoizeWeakly((ends: RegExp[]) => ignoringCase.pathEndingIn(...ends));

const MAX_LINE = 500;
const PLACEHOLDER =
  /^(?:[$<{%`]|your|postgres$|password$|root$|change|example|dummy|fake|test|x{3}|\*|true|false|null)/i;

function holdsSecret(line: string): boolean {
  const text = line.slice(0, MAX_LINE);
  if (/PRIVATE KEY-----|:\/\/[^\s/:@]*:[^\s/@$]+@(?!localhost|127\.)/.test(text)) return true;
  const [, name = "", value = ""] =
    /(?<![\w.-])([\w.-]+)["']?\s?\s?[=:]\s?\s?["']?([^\s"']*)/.exec(text.replace(/^\/\/\S*?:/, "")) ?? [];
  const isNamedSo = isSecretVariable(name.toUpperCase().replaceAll("-", "_")) || /_auth$|key-data$/.test(name);
  return isNamedSo && value !== "" && !PLACEHOLDER.test(value) && !value.includes("://");
}

function isCredentialFile(place: Place, word: string): boolean {
  // A pattern that was not expanded stands for the plainest name that it matches.
  const file = resolvePath(word, place.cwd, place.disk);
  const named = splitName(word).name ?? file ?? word;
  const path = named.replaceAll("\\", "/").replace(/(?<=env)\.?\*$|\*(?=\.env)/g, "");
  if (HOLDS_NONE.test(path) || (file !== null && place.disk.kind(file) === "folder")) return false;
  if (pathEndingIn(CREDENTIAL_FILES).test(path)) return true;
  const isLikely = pathEndingIn(LIKELY_FILES).test(path);
  if (!isLikely && !pathEndingIn(POSSIBLE_FILES).test(path)) return false;
  const text = file === null ? undefined : place.disk.readFile(file);
  // A key file may hold nothing but the key.
  if (text === undefined || (isLikely && !/[=:]|-----/.test(text.replace(/=+\s*$/, "")))) return isLikely;
  return text.split("\n").some(holdsSecret);
}

function secretAt(place: Place, word: string): Effect {
  return { tag: "secret", path: resolveTarget(word, "file", place.cwd, place.disk) };
}

/** The effect of revealing each of these files that holds credentials. */
export function secretsIn(place: Place, words: string[]): Effect[] {
  const mayHold = (word: string) => MAY_HOLD_SECRETS.test(word) || /\/\.\w+$/.test(place.cwd ?? "");
  return words.filter((word) => mayHold(word) && isCredentialFile(place, word)).map((word) => secretAt(place, word));
}

const MAX_FOLDERS = 48;
const HOLDS_OTHERS_FILES = /^(?:node_modules|vendor|target|dist|build|\.git|\.?venv)$/;

/** The credential files in a folder, and with `isDeep` in the nearest folders below it. */
export function secretsBelow(place: Place, folder: string, isDeep: boolean, isWanted = (_: string) => true): Effect[] {
  const found: Effect[] = [];
  const folders = [resolvePath(folder, place.cwd, place.disk)].filter((path) => path !== null);
  for (const path of folders) {
    const files = (place.disk.list(path) ?? []).filter((name) => !HOLDS_OTHERS_FILES.test(name));
    found.push(
      ...secretsIn(
        place,
        files.filter(isWanted).map((name) => childOf(path, name)),
      ),
    );
    for (const name of isDeep ? files : []) {
      const mayBeFolder = folders.length < MAX_FOLDERS && !name.includes(".", 1);
      if (mayBeFolder && place.disk.kind(childOf(path, name)) === "folder") folders.push(childOf(path, name));
    }
  }
  return found;
}

export interface Search {
  patterns: string[];
  ignoresCase?: boolean;
  /** Whether it shows the lines that do not match. */
  isInverted?: boolean;
  /** Whether it shows lines that the patterns do not decide, such as those around a match. */
  showsMore?: boolean;
  /** Globs for the names of the files that it takes, and of those that it leaves out. */
  include?: string[];
  exclude?: string[];
  /** Whether it enters hidden and ignored files without being told their names, as `grep -r` does. */
  seesAll?: boolean;
}

/** The last word of the names of settings that are no secret. */
const PLAIN_LAST_WORD = either(
  "port|host|path|home|env|mode|debug|level|region|enabled?|disabled?|dir|name|version|timeout|model|provider",
  "bucket|locale|user(?:name)?|email|(?:client|project|app)_id|(?:base|api|app)_url|\\d+",
);
const PLAIN_SETTING = pattern`(?:^|[^a-z])${PLAIN_LAST_WORD}\W*$`;

const alternativesOf = ({ patterns }: Search) => patterns.flatMap((pattern) => pattern.split(/\\?\|/));

/** The pattern is never run as a regular expression, which might take any time. Its plain words must all be there. */
function findsLine(search: Search, line: string): boolean {
  const folded = (text: string) => (search.ignoresCase ? text.toLowerCase() : text);
  const wordsOf = (pattern: string) => pattern.replace(/\\\w|\[[^\]]*\]|\{[\d,]*\}/g, " ").match(/[\w=:/-]+/g) ?? [];
  return alternativesOf(search).some((pattern) =>
    wordsOf(folded(pattern)).every((word) => folded(line).includes(word)),
  );
}

function linesFound(place: Place, { path }: Effect, search: Search): string[] {
  const lines = (path && place.disk.readFile(path.path)?.split("\n").slice(0, MAX_LINES)) || [];
  return lines.filter((line) => findsLine(search, line));
}

const MAX_LINES = 500;

/** Whether a search that is aimed at a secret shows its value. */
export function searchReveals(place: Place, secret: Effect, search: Search): boolean {
  if (search.showsMore) return true;
  const alternatives = alternativesOf(search);
  // Only for plain words is it certain which lines match.
  const isExact = alternatives.every((pattern) => /^[\w=-]+$/.test(pattern));
  const text = secret.path && place.disk.readFile(secret.path.path);
  if (search.isInverted)
    return !(isExact && text) || text.split("\n").some((line) => !findsLine(search, line) && mayBeSecret(line));
  if (alternatives.every((pattern) => PLAIN_VARIABLE.test(pattern.replace(/^\^|=$/g, "")) && /_/.test(pattern)))
    return false;
  if (alternatives.some((pattern) => SECRET_WORD.test(pattern))) return true;
  if (alternatives.every((pattern) => PLAIN_SETTING.test(pattern))) return false;
  if (secret.resource === ENVIRONMENT) return /api|aws|auth|openai|anthropic|stripe/i.test(alternatives.join());
  // Tools differ in when they ignore case, so the wider reading counts.
  const lines = linesFound(place, secret, { ...search, ignoresCase: true });
  const isWhole = typeof text === "string" && text.split("\n").length <= MAX_LINES;
  return lines.length === 0 ? !(isExact && isWhole) : lines.some(holdsSecret);
}

/** A long run of letters and digits may be a credential under any name, or a line of a key. */
const mayBeSecret = (line: string) =>
  holdsSecret(line) || /(?:^|[=:]\s?["']?)[\w+/.-]{20}/.test(line.replace(/^\w+=/, "="));

export const ENVIRONMENT = "the environment";

/** What a search through a folder shows of the credentials that it comes across. */
export function secretsReached(place: Place, folder: string, search: Search): Effect[] {
  const { include = [], exclude = [], seesAll } = search;
  const globs = include.flatMap(
    (glob) =>
      /^(.*)\{(.*)\}$/
        .exec(glob)?.[2]
        ?.split(",")
        .map((end) => glob.replace(/\{.*/, end)) ?? glob,
  );
  const names = globs.map(baseName);
  const aimedAt = secretsIn(
    place,
    names.map((name) => childOf(folder, name)),
  );
  if (aimedAt.length > 0) return aimedAt.filter((secret) => searchReveals(place, secret, search));
  const matches = (name: string, list: string[]) => list.some((glob) => matchesGlob(name, glob));
  const isWanted = (name: string) => (names.length === 0 || matches(name, names)) && !matches(name, exclude);
  if (!seesAll && !names.includes("*")) return [];
  // Code is searched for words such as "token" all day, so only the name of a variable counts without a match.
  const namesVariable = alternativesOf(search).some((pattern) => isSecretVariable(pattern.replace(/\W/g, "")));
  const isDeep = search.patterns.some((pattern) => SECRET_WORD.test(pattern));
  return secretsBelow(place, folder, isDeep, isWanted).filter(
    (secret) => linesFound(place, secret, search).some(holdsSecret) || (namesVariable && isOpaque(place, secret)),
  );
}

/** Whether the file's text gives nothing to go by. */
function isOpaque(place: Place, { path }: Effect): boolean {
  return !(path && place.disk.readFile(path.path))?.split("\n").some(holdsSecret);
}
