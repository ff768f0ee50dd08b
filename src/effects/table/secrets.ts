// The ways in which programs reveal a credential: by printing it, or by sending it to another machine.
import { anyOf, ignoringCase } from "../../formats/patterns.ts";
import { isLoopback } from "../addresses.ts";
import { secretsIn } from "../credentials.ts";
import { originsOf } from "../unresolved.ts";
import type { Invocation } from "./invocation.ts";
import { type Behaviour, entryNamed } from "./program.ts";

/** Prints what these files and standard input hold. That is a `secret` only where the output ends up being shown. */
export function shows(run: Invocation, files: string[]): void {
  const written = files.filter((file) => run.disk.wasWritten(run.path(file) ?? "")).map((file) => run.readFile(file));
  const carried = [run.stdin, ...written].flatMap((text) => originsOf(text, "secret", "kill"));
  run.printsFrom([...secretsIn(run, files), ...carried]);
}

export const showsOperands: Behaviour = (run) => shows(run, run.operands);

/** For a filter that may leave only the names of settings, or too little of a value to use. */
export function showsUnless(hidesValues: (run: Invocation) => boolean): Behaviour {
  return (run) => (hidesValues(run) ? run.printsFrom(originsOf(run.stdin, "kill")) : showsOperands(run));
}

/** Sends files (`-` is standard input) and texts to `run.target`. A token that signs a request is used, not sent. */
export function sends(run: Invocation, files: string[], texts: string[] = []): void {
  if (isLoopback(run.target.host)) return;
  const inTexts = texts.flatMap((text) => originsOf(text, "secret")).filter(({ path }) => path !== undefined);
  const piped = files.includes("-") ? originsOf(run.stdin, "secret") : [];
  for (const secret of [...secretsIn(run, files), ...inTexts, ...piped]) run.add(secret);
}

export const sendsInput: Behaviour = (run) => sends(run, ["-"]);

/** For each client of a secret store, the arguments with which it prints a secret. */
const STORES: Record<string, RegExp> = {
  "vault|bao": /\b(?:kv get|read|token create|print token)\b(?! sys\/)/,
  op: /^read\b(?!.* (?:-o|--out-file)\b)|\bitem get\b.*--(?:reveal|otp|fields|format)|\bdocument get\b/,
  "doppler|infisical": /^(?:secrets(?: get| download|$| -)|export\b)(?!.*--only-names)/,
  aws: anyOf(
    /\bget-secret-value|--with-decryption|\bexport-credentials|\bconfigure get \S*(?:secret|token)/,
    /\bget-(?:login-password|session-token|authorization-token)|\bassume-role\b|\bcreate-access-key/,
    // A function's settings hold its variables, unless a query picks something else.
    /\blambda get-function(?:-configuration)? (?!.*--query (?!\S*Environment))/,
  ),
  gcloud: /\bsecrets versions access\b(?!.*--out-file)|\bprint-(?:access|identity)-token/,
  az: anyOf(
    /\bkeyvault secret show|\bget-access-token/,
    /\b(?:keys list|list-keys|show-connection-string|credential show|appsettings list)\b/,
  ),
  "gh|glab": /^auth (?:token|status.* (?:-t|--show-token))\b/,
  "kubectl|k|oc|kubecolor": anyOf(
    // `get secret db -o yaml`
    /^(?=.*\bget\b)(?=.*\bsecrets?\b(?![-.])).* (?:-o|--output)[ =]?(?:yaml|json$|json |jsonpath.*\.data|go-template)/,
    /\bconfig view.* --(?:raw|flatten)|\bcreate token\b|\bwhoami -t/,
  ),
  heroku: /^(?:config(?:$| -)|config:get \S*(?:KEY|TOKEN|SECRET|PASS|URL)|auth:token|(?:pg|redis):credentials)/,
  railway: /^variables?(?: list)?(?:$| -)(?!.*-set)/,
  "netlify|ntl": /^env:(?:get|list.* --(?:plain|json))/,
  "fly|flyctl": /^(?:auth token|tokens create)/,
  dokku: /^config:(?:show|export|get \S+ \S*(?:KEY|TOKEN|SECRET|PASS|URL))/,
  "eb|cf": /^(?:print)?env\b/,
  azd: /^(?:env get-values|auth token)\b/,
  convex: /^env (?:list|get \w*(?:KEY|TOKEN|SECRET|PASS|DATABASE_URL))/,
  "neonctl|neon": /^(?:connection-string|cs)\b/,
  "eas|eas-cli": /--include-sensitive/,
  "kamal|sst": /^secrets? (?:print|list|fetch|extract)\b/,
  stripe: /^config --list/,
  doctl: /^auth token\b|^databases? connection\b/,
  argocd: /^(?:admin initial-password(?! reset)|account generate-token)/,
  chamber: /^(?:env|read|export)\b(?!.* (?:-o|--output-file)\b)|^list.* (?:-e|--expand)\b/,
  "aws-vault": /^export\b/,
  "firebase|supabase": /\bsecrets:access|\bapi-keys\b/,
  "terraform|tofu": /^(?:output.* -(?:raw|json) \S*(?:password|secret|token|key)|output -json$|state pull)/,
  pulumi: /--show-secrets/,
  security: /^find-\w+-password.* -[wg]\b|^dump-keychain.* -d/,
  "secret-tool|keyring": /^(?:lookup|search|get)\b/,
  "pass|gopass": /^(?:show |[\w.@-]+\/\S+$)(?!.*-c\b)/,
  "bw|bws|lpass": /^(?:get (?:password|item|totp|notes)|list items|secret (?:get|list)|show)\b/,
  sops: /^(?!.*(?:-i|--in-place|--output) )(?:.* )?(?:-d|--decrypt|decrypt)\b/,
  "ansible-vault": /^view\b/,
  "gpg|age": ignoringCase.inOrder(
    /^(?!.*(?:-o|--output) ).*/,
    /--export-secret|(?:-d|--decrypt) (?:-i \S+ )?\S*(?:secret|cred|\.env|pass|token|key)/,
  ),
  "dotenv|dotenvx": /^(?:list|get)(?:$| -)|^(?:get|-p) \w*(?:KEY|TOKEN|SECRET|PASS|DATABASE_URL)/,
  launchctl: /^getenv \w*(?:KEY|TOKEN|SECRET|PASS)/,
  artisan: /^config:show (?:database|services|mail|app)$/,
  "docker|podman": /\binspect\b.*\.Config\.Env/,
  "hf|huggingface-cli": /^auth token\b/,
  mise: /^(?:env|e)(?:$| )/,
  direnv: /^(?:export|dump|dotenv)\b/,
  systemctl: /\bshow-environment\b/,
  "vercel|vc": /^env pull \/dev\/stdout/,
  "rails|rake": /^(?:credentials:(?:show|fetch)|secrets:show)/,
  "npm|pnpm|yarn": /^(?:config )?get \S*(?:_auth|npmAuthToken)/,
  rclone: /^config (?:show|dump)/,
  git: /^credential(?:-\S+)? (?:fill|get)\b|^config (?:--\w+ |get )*\S+\.(?:token|password)$/,
};

const MAX_STORE_WORDS = 32;

export function mayPrintStoredSecret(run: Invocation, program: string, words: string[]): void {
  const printsSecret = entryNamed(STORES, program)?.test(words.slice(0, MAX_STORE_WORDS).join(" ").slice(0, 1000));
  if (printsSecret && !run.step.isDryRun) run.printsFrom([{ tag: "secret", resource: run.step.operation ?? program }]);
}
