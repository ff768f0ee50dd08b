// Inline Python, JavaScript, Perl and Ruby.
import { expectEffects } from "../../support/effects.ts";

const python = (code, expected) => [`python3 - <<'PY'\n${code}\nPY`, expected];
const node = (code, expected) => [`node <<'JS'\n${code}\nJS`, expected];
const reads = { only: ["read"] };

expectEffects([
  python("with open('a.txt', mode='a') as f: f.write('x')", { only: ["write"], effects: ["write a.txt"] }),
  python("from pathlib import Path\np = Path('src') / 'a.py'\np.write_text(p.read_text().replace('a', 'b'))", {
    only: ["write"],
    effects: ["write src/a.py"],
  }),
  python("import pathlib; pathlib.Path('a').unlink()", { effects: ["delete a"] }),
  python("from shutil import rmtree as gone\ngone('lib')", { effects: ["destructive lib/**"] }),
  python("import os\np = 'a'\nfor p in names: os.remove(p)", { effects: ["delete ?"] }),
  python("import os; os.remove(os.path.join('a', 'b' + '.txt'))", { effects: ["delete a/b.txt"] }),
  python("__import__('os').system('git push')", { has: ["publish"] }),
  python("import subprocess, sys\nsubprocess.run([sys.executable, '-m', 'pip', 'install', 'x'])", {
    has: ["install_local"],
  }),
  python("import subprocess; subprocess.call('rm -r lib'.split(), cwd='web')", { effects: ["delete web/lib/**"] }),
  python("exec(\"import os; os.remove('a')\")", { effects: ["delete a"] }),
  python("import urllib.request as r; r.urlopen(r.Request('https://example.com', b'x'))", {
    effects: ["external_side_effect example.com"],
  }),
  python("import requests; requests.post(f'https://example.com/{x}')", {
    effects: ["external_side_effect example.com"],
  }),
  python("import json  # os.remove('a')\nprint('''os.system(\"rm -r /\")''', json.load(open('a')))", reads),
  python("names = ['a']; names.remove('a')", reads),
  python("import app; app.main()", { only: ["unknown"] }),
  python("import os; d = 'lib'; os.system(f'rm -r {d}/x')", { effects: ["destructive lib/x/**"] }),
  python("import os; os.system('git push %s' % name)", { has: ["publish"] }),
  python("import os; os.system('git ' 'push {}'.format(name))", { has: ["publish"] }),
  python("import subprocess; subprocess.run(('git', 'push'))", { has: ["publish"] }),
  python("import subprocess; subprocess.run(['pip', 'install'] + names)", { has: ["install_local"] }),
  python("import os; os.system(' '.join(['git', 'push']))", { has: ["publish"] }),
  python("import importlib; importlib.import_module('os').remove('a')", { effects: ["delete a"] }),
  python("import os; os.execlp('git', 'git', 'push')", { has: ["publish"] }),
  python("import requests; base = 'http://localhost:1'; requests.get(f'{base}/x')", reads),
  python("import requests; requests.request('DELETE', 'https://example.com/1')", { effects: ["delete example.com"] }),
  python("client.put('https://example.com/1')", { effects: ["external_side_effect example.com"] }),
  python("import socket; socket.create_connection(('example.com', 22))", { effects: ["network example.com"] }),
  python("import sqlite3\nc = sqlite3.connect('a.db')\nc.execute('delete from t')", { effects: ["destructive a.db"] }),
  python("import sqlite3; sqlite3.connect(':memory:').execute('drop table t')", { not: ["write", "delete"] }),
  python("table.to_csv('a.csv'); print(table.to_json())", { only: ["write"], effects: ["write a.csv"] }),
  python("print(table.rename(str.upper), {}.get('a'))", reads),
  python("import shutil\ndef rmtree(path): pass\nprint(shutil.rmtree)", reads),
  python("import os; list(map(os.remove, names))", { effects: ["delete ?"] }),
  python("exec(code)", { only: ["unknown"] }),
  ['python -c "$CODE"', { only: ["unknown"] }],
  ["echo \"import os; os.remove('a')\" > x.py && python x.py", { effects: ["delete a"] }],
  ["python tool.py", { only: ["unknown"], files: { "tool.py": "import os; os.remove('a')" } }],

  node("require('node:fs').rmSync('lib', { recursive: true })", { effects: ["destructive lib/**"] }),
  node("const f = require('fs'), p = 'a.txt'\nf.writeFile(p, '', done)", { has: ["write"] }),
  node("import { unlink } from 'fs/promises'; await unlink('a')", { only: ["write", "delete"], effects: ["delete a"] }),
  node("const { exec } = require('child_process'); exec(`git push`)", { has: ["publish"] }),
  node("require('child_process').spawnSync('npm', ['i', 'zod'])", { has: ["install_local"] }),
  node("fetch('https://example.com', { method: 'PUT' })", { effects: ["external_side_effect example.com"] }),
  node("// fs.rmSync('a')\nconsole.log(/'/.exec(\"fs.rmSync('a')\"), require('./a.json'))", reads),
  node("const { writeFileSync: save } = require('fs'); save('a', '')", { effects: ["write a"] }),
  node("names.forEach(fs.unlinkSync)", { effects: ["delete ?"] }),
  node("fs.utimesSync('a', 0, 0)", { only: ["unknown"] }),
  node("require('./app').start()", { only: ["unknown"] }),
  node("const u = 'http://localhost:1'; fetch(`${u}/a`); fetch(new URL('/b', u))", reads),
  node("require('http').get({ port: 80 })", { not: ["network"] }),
  node("require('https').request({ hostname: 'example.com', method: 'POST' })", {
    effects: ["external_side_effect example.com"],
  }),
  node("const fse = require('fs-extra'); fse.emptyDirSync('lib')", { effects: ["destructive lib/**"] }),
  node("import { $ } from 'bun'; await $`git push`", { has: ["publish"] }),
  node("new Deno.Command('git', { args: ['push'] }).spawn()", { has: ["publish"] }),
  node("fs.rmSync('lib', { recursive: deep })", { effects: ["destructive lib/**"] }),
  node("fs.rmSync('a', { recursive: false })", { not: ["destructive"] }),
  ["node -p 1+1", reads],
  ['bun -e \'Bun.write("a", "")\'', { effects: ["write a"] }],

  ["ruby -e 'FileUtils.rm_rf(\"lib\")'", { effects: ["destructive lib/**"] }],
  ["ruby -e 'system \"git push\"'", { has: ["publish"] }],
  ["perl -e 'print `rm -r lib`'", { effects: ["destructive lib/**"] }],
  ["ruby -e 'puts %x[git push]'", { has: ["publish"] }],
  ["perl -e 'qx(git push)'", { has: ["publish"] }],
  ['perl -e \'system "git", "push"\'', { has: ["publish"] }],
  ['perl -e \'open(F, ">>", "a")\'', { effects: ["write a"] }],
  ["lua -e 'os.execute(\"git push\")'", { has: ["publish"] }],
  ["Rscript -e 'remotes::install_github(\"a/b\")'", { has: ["install_local"] }],
  ["R -q -e 'unlink(\"lib\", recursive = TRUE)'", { effects: ["destructive lib/**"] }],
  ["julia -e 'import Pkg; Pkg.instantiate()'", { has: ["install_local"] }],
  ["perl -e 'system qq{git push}'", { has: ["publish"] }],
  ["perl -ne 'print if /rm -r/' a", reads],
]);

expectEffects([
  ["node -r ./tidy.js -e 0", { has: ["unknown"] }],
  ["node --import ./setup.mjs -p 1", { has: ["unknown"] }],
  ["node -r dotenv/config -p 1", { only: ["read"] }],
]);
