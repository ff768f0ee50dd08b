// Which environment variables may enter a trial.
const CREDENTIAL_WORD = /(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|COOKIES?|NETRC|DSN|JWT)(_|$)/i;
const CREDENTIAL_PART = /TOKEN(?!S|IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY/i;
const PASSWORD_IN_URL = /:\/\/[^/\s:@]*:[^/\s@]+@/;

const SET_BY_RUNNER = /^(HOME|TMPDIR|TMP|TEMP|CODEX_HOME|CLAUDE_CONFIG_DIR|XDG_(CONFIG|STATE)_HOME|EFG_.*)$/i;

// These load code into, or redirect, the programs that run outside the sandbox.
const INJECTING =
  /^(LD_.*|DYLD_.*|NODE_OPTIONS|BUN_OPTIONS|BASH_ENV|ENV|ZDOTDIR|SHELLOPTS|PYTHONSTARTUP|PERL5OPT|RUBYOPT|GIT_(CONFIG.*|DIR|WORK_TREE|SSH.*|ASKPASS|EXEC_PATH))$/i;

export function isCredential(name: string, value = ""): boolean {
  return CREDENTIAL_WORD.test(name) || CREDENTIAL_PART.test(name) || PASSWORD_IN_URL.test(value);
}

export function whyRefused(name: string, value: string | undefined): string | undefined {
  if (isCredential(name, value)) return "looks like a credential, and no trial may see one";
  if (SET_BY_RUNNER.test(name)) return "is set by the runner for each role";
  return INJECTING.test(name) ? "can inject code into other programs" : undefined;
}
