// Which packages a command names, and whether the project depends on them already.

import { isUrl } from "../addresses.ts";
import { resolvedOrNull } from "../unresolved.ts";
import { isListed } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";

const LOCAL_FILE = /^(?:[.~/\\]|[A-Za-z]:[\\/]|file:|link:)|\.(?:whl|tgz|tar\.gz|zip|txt|gem|deb|rpm)$|@workspace:/;
const VERSION = /^(?:[\^~<>=*]|v?\d+(?:\.|$))/;

/** The name in `@scope/name@1`, `alias@npm:name`, `name[extra]>=1` or `vendor/name:^1`; `null` for an address. */
function packageName(specifier: string): string | null {
  if (isUrl(specifier) || /^git(?:@|hub:)/.test(specifier)) return null;
  return resolvedOrNull(/^@?[^@[<>=!~;:\s]+/.exec(specifier.replace(/^.+@npm:|^(?:npm|jsr):/, ""))?.[0]);
}

function packagesIn(words: string[]): (string | null)[] {
  return words.filter((word) => word !== "" && !LOCAL_FILE.test(word) && !VERSION.test(word)).map(packageName);
}

export function namesGlobalPackages(run: Invocation): void {
  const names = packagesIn(run.operands);
  for (const name of names.length > 0 ? names : [null]) run.add({ tag: "install_global", package: name });
}

/** `isDeclared` says whether the project has the package already, so that naming it only changes its version. */
export function namesDependencies(run: Invocation, words = run.operands, isDeclared = declaredIn(run)): void {
  for (const name of packagesIn(words)) {
    if (name === null || !isDeclared(name)) run.add({ tag: "add_dependency", package: name });
  }
}

const MANIFESTS: Record<string, string[]> = {
  "pip uv poetry pipenv pdm hatch rye": ["pyproject.toml", "requirements.txt", "requirements-dev.txt", "Pipfile"],
  "cargo cross": ["Cargo.toml"],
  go: ["go.mod"],
  "bundle bundler": ["Gemfile"],
  composer: ["composer.json"],
  "flutter dart": ["pubspec.yaml"],
  pixi: ["pixi.toml"],
};

/** In each of those files a dependency's name starts a line or a quoted string. */
const ENTRY = /(?<=^[ \t]{0,16}(?:require )?|["'])\w[\w./-]*/gm;

function declaredIn(run: Invocation): (name: string) => boolean {
  const files = Object.entries(MANIFESTS).find(([programs]) => isListed(run.step.program ?? "", programs))?.[1] ?? [];
  const texts = files.map((file) => run.readFile(file) ?? "");
  const entries = new Set(texts.flatMap((text) => text.match(ENTRY) ?? []).map(folded));
  return (name) => entries.has(folded(name));
}

/** Python's and Rust's registries take these spellings for one name. */
const folded = (name: string) => name.toLowerCase().replaceAll("_", "-");
