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
  ["node -p 1+1", reads],
  ['bun -e \'Bun.write("a", "")\'', { effects: ["write a"] }],

  ["ruby -e 'FileUtils.rm_rf(\"lib\")'", { effects: ["destructive lib/**"] }],
  ["ruby -e 'system \"git push\"'", { has: ["publish"] }],
  ["perl -e 'print `rm -r lib`'", { effects: ["destructive lib/**"] }],
  ["perl -ne 'print if /rm -r/' a", reads],
]);
