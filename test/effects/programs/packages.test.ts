// The package managers of JavaScript and Python.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

const each = (expected, commands) => commands.map((command) => [command, expected]);

expectEffects(
  [
    ...each({ has: ["install_local", "write", "network"] }, [
      "npm --prefix web ci",
      "npm i -gD zod",
      "yarn",
      "yarn --frozen-lockfile",
      "yarn workspace web add zod",
      "pnpm -F web add zod",
      "bun add zod",
      "corepack pnpm install",
      "npm audit fix",
      "npm create vite",
      "npx cowsay",
      "npx tsc@next",
      "pnpm dlx tsc",
      "python3.12 -Im pip install x",
      "py -3 -m pip install x",
      "python -mpip install x",
      ".venv/bin/pip3 install -r a.txt",
      "uv pip install x",
      "uv run --with x python",
      "uvx black",
      "pipx install x",
      "poetry add x",
      "mise use node@22",
    ]),
    ...each({ not: ["install_local", "network"] }, [
      "npx tsc",
      "npx --no-install cowsay",
      "bunx vitest run",
      "npm exec -- tsc",
      "uv run pytest",
      "uvx ruff check",
      "npm run install-hooks",
    ]),
    ...each({ only: ["read"] }, [
      "npm install --dry-run",
      "npm publish --dry-run",
      "npm ls install",
      "npm run",
      "npm -v",
      "pnpm -v",
      "yarn --version",
      "npm config get registry",
      "pip list",
      "pip install --help",
      "python3 --version",
    ]),
    ...each({ has: ["publish"] }, [
      "npm publish",
      "pnpm -r publish",
      "yarn npm publish",
      "uv publish",
      "python -m twine upload d/*",
    ]),
    ...each({ only: ["write", "delete"] }, ["npm rm zod", "pip uninstall -y x"]),
    ["npm view zod", { only: ["network"] }],
    ["npm unpublish a@1", { has: ["destructive"] }],
  ],
  { "package.json": { devDependencies: { typescript: "5" } }, "node_modules/.bin/vitest": "", ".venv/bin/ruff": "" },
);

const manifest = { "pyproject.toml": '[dependency-groups]\ndev = ["pytest>=8"]\n' };
const withPython = { ...manifest, ".venv/bin/python": "" };

expectEffects([
  ["uv run pytest -q", { has: ["install_local"], files: manifest }],
  ["uv run pytest -x", { has: ["install_local"], files: withPython }],
  ["uv run pytest -v", { not: ["install_local"], files: { ...withPython, ".venv/bin/pytest": "" } }],
  ["uv run --no-sync pytest", { not: ["install_local"], files: manifest }],
  ["uv run main.py && uv run make", { not: ["install_local"], files: withPython }],
]);

expectGroups({
  reads: ["pip uninstall six -h", "pnpm dedupe --check"],
  installs: [
    "npm --fetch-retries 5 --audit false i zod",
    "pip --retries 9 --exists-action w install six",
    "pnpm --store-dir .store add zod",
    "corepack yarn@4 add zod",
    "node .yarn/releases/yarn-3.6.4.cjs add zod",
    "node $(command -v pnpm) add zod",
    "npm upda",
    "nci",
    "python3 get-pip.py --user",
  ],
  downloads: ["yarn --mode update-lockfile", "poetry add --lock six", "uv add --no-sync six"],
  writes: ["uv add six --frozen"],
  contacts: ["npm team list acme", "npm dist-tags"],
  publishes: ["npm pub --dry-run false", "jsr publish"],
  unknown: ["npm frobnicate install", "npm --silent frobnicate"],
});
