// The names that tools give to what they download, cache and build. They stand in where there is no git to ask.
const GENERATED = new Set(
  `.git .hg .svn .DS_Store node_modules .venv venv .tox __pycache__ .pytest_cache .mypy_cache .ruff_cache .gradle
  .cache .next .nuxt .turbo .nyc_output .coverage coverage htmlcov test-results dist build target obj`.split(/\s+/),
);

export function isGenerated(name: string): boolean {
  return GENERATED.has(name);
}
