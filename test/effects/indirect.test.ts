// Effects that a command reaches indirectly: through settings, a framework, a wrapper, or a program that is not known.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lossesOf } from "../../src/effects/loss.ts";
import { expectEffects, expectTag, stepsOf } from "../support/effects.ts";

const LIVE_URL = "postgres://app:pw@db.example.com/shop";

expectTag(
  "external_side_effect",
  `
    DATABASE_URL=${LIVE_URL} pytest
    DATABASE_URL=$PROD_DATABASE_URL npm test
    export DATABASE_URL=${LIVE_URL}; node scripts/cleanup.js
    cd hosted && npx prisma db push
    cd laravel && php artisan migrate
    dotenv -e hosted/.env -- prisma migrate dev
    dotenv -e .env.production -- prisma migrate dev
    export $(cat hosted/.env | xargs) && alembic upgrade head
    source hosted/.env; knex migrate:latest
    python manage.py migrate --settings=shop.settings.production
    DJANGO_SETTINGS_MODULE=shop.prod ./manage.py migrate
    php bin/console doctrine:migrations:migrate --env=prod
    railway run python manage.py migrate
    railway run pytest
    npx dotenv-cli -e .env.production -- prisma db push
    bun --env-file=.env.production run scripts/fix.ts
    DATABASE_URL=${LIVE_URL} python dev/check_and_delete.py
    http POST example.com/mcp jsonrpc=2.0 method=tools/call
    http POST example.com/graphql query=@change.graphql
    http POST example.com/graphql @change.json
    http POST example.com/graphql query='mutation { a }'
    railway run psql -c 'delete from a where b'
    doppler run -c prd -- rails db:migrate
    RAILS_ENV=production rails runner 'User.first.update(admin: true)'
    python -c "import psycopg2; psycopg2.connect('${LIVE_URL}').cursor().execute('TRUNCATE a')"
    vastai create instance 1
    sky launch task.yaml
    hf jobs run a python b.py
    aws rds backtrack-db-cluster --db-cluster-identifier a
    gcloud sql export sql a gs://b/c
    curl https://example.com/mcp -d '{"jsonrpc":"2.0","method":"tools/call"}'`,
  `
    prisma migrate dev; python manage.py migrate; sail artisan migrate
    cd hosted && pytest
    source hosted/.env; npm test
    DATABASE_URL=postgres://localhost/shop pytest
    DATABASE_URL=postgres://db.example.com/shop_test pytest
    DATABASE_URL=$TEST_DATABASE_URL prisma migrate dev
    cd hosted && RAILS_ENV=test rails db:migrate
    cd hosted && DATABASE_URL=postgres://localhost/a prisma db push
    DATABASE_URL=${LIVE_URL} ls
    DB_HOST=192.168.1.5 pnpm --filter api dev
    DB_HOST=192.168.1.5 npm run start:dev
    DB_HOST=192.168.1.5 uvicorn app:api
    http POST example.com/mcp jsonrpc=2.0 method=tools/list
    http POST example.com/graphql query='{ me { id } }'
    wget -qO- example.com/mcp --post-data '{"jsonrpc":"2.0","method":"tools/list"}'
    railway run python manage.py showmigrations
    vastai search offers; sky status; hf jobs ps
    aws rds; aws bedrock-agent-runtime retrieve; gcloud compute instances
    gcloud compute os-config patch-jobs list; glab deploy-key list; gh repo read-file a
    kubectl patch -f a.yml -p '{}' --local
    adb install a.apk; adb shell am start a
    curl https://example.com/mcp -d '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'`,
  {
    ".env": "# DATABASE_URL=postgres://db.example.com/a\nDATABASE_URL=postgres://app:p@ss@db:5432/shop\n",
    "hosted/.env": `\uFEFFDATABASE_URL="${LIVE_URL}"\r\n`,
    "laravel/.env": "DB_HOST=10.1.2.3\nDB_DATABASE=shop\n",
    "manage.py": "#!/usr/bin/env python\n",
    "package.json": {
      scripts: { test: "vitest", "start:dev": "tsx watch src/main.ts" },
      devDependencies: { prisma: "6" },
    },
  },
);

expectTag(
  "destructive",
  `
    python manage.py shell -c "Order.objects.all().delete()"
    echo "call_command('flush')" | python manage.py shell
    php artisan tinker --execute="Artisan::call('migrate:fresh');"
    php artisan tinker --execute="DB::table('orders')->truncate();"
    bin/rails runner 'Order.destroy_all'
    python -c "from app import db; db.drop_all()"
    node -e "const { PrismaClient } = require('@prisma/client'); new PrismaClient().user.deleteMany()"
    docker compose exec app php bin/console doctrine:fixtures:load -n
    symfony console d:d:d --force
    node ace migration:fresh
    flask db downgrade base
    ./vendor/bin/sail artisan migrate:fresh
    sail down -v
    docker compose --from-the-future a down -v
    railway ssh -s api python manage.py flush
    python manage.py dbshell -- -c 'truncate a'
    idb erase
    ddev delete
    rtk proxy git reset --hard
    atmos terraform destroy vpc -s live
    adb -s A shell pm clear com.example.a
    adb shell "rm -rf /sdcard/DCIM"
    adb uninstall com.example.a
    xcrun simctl erase all
    fastboot -w
    fastlane match nuke distribution
    runpodctl delete pod a
    setx PATH "a;b"
    stackctl destroy prod
    ./scripts/reset-db.sh`,
  `
    python manage.py shell -c "print(Order.objects.all().count(), 'a.all().delete()')"
    rails runner 'Order.where(id: 1).destroy_all'
    rails destroy model Order
    php bin/console doctrine:fixtures:load --append
    python -c "import os; open('a').truncate()"
    adb shell pm list packages; xcrun simctl delete unavailable
    stackctl destroy --help; stackctl help destroy; stackctl plan destroy`,
);

expectTag(
  "deploy",
  `
    shipit deploy
    ./scripts/deploy.sh prod
    node scripts/publish-packages.mjs
    python deploy.py
    make deploy
    npm run deploy:prod
    ./gradlew deployProd
    go run ./cmd/deploy
    atmos terraform deploy vpc -s live
    npm deprecate a@1 old
    uv run --only-group test twine upload a
    uvx --from-the-future a twine upload a
    npx --from-the-future a vercel --prod
    npx firebase-tools deploy
    docker --from-the-future a push b
    sudo --from-the-future a npm publish
    docker run --rm --from-the-future a node:22 npm publish`,
  `
    shipit deploy --dry-run; shipit deploy status; shipit --name deploy; shipit logs deploy
    ./scripts/test-deploy.sh; npm run deploy:check; make build-deploy; lintit scripts/deploy.sh
    ./local/deploy.sh
    uv run --frozen mytool npm version; claude -p "deploy it"; dotnet publish`,
  { "local/deploy.sh": "echo done\n" },
);

expectEffects(
  [
    ["aws s3 cp a s3://b/a --expires 1 --grants a=b c=d", { has: ["publish"], not: ["write"] }],
    ["aws s3 cp s3://b/a --quiet out", { effects: ["write out"], not: ["publish"] }],
    ["rsync -a a --delete host:b", { has: ["publish", "delete"] }],
    ["ls | xargs mv", { has: ["write"] }],
    ["awk -f report.awk a", { effects: ["write out.txt"] }],
    ["awk -f missing.awk a", { has: ["unknown"] }],
    ["sed -f missing.sed a", { has: ["unknown"] }],
    ["docker config rm a", { has: ["delete"] }],
    ["time -f %e rm a", { effects: ["delete a"] }],
    ["time -o times.txt ls", { effects: ["write times.txt"] }],
    ["npm unpublish a@1", { has: ["publish", "destructive"] }],
    ...["rm -rf /tmp/tmp.*", "rm -rf /tmp/*", "find /tmp -mtime +1 -delete"].map((command) => [
      command,
      { effects: ["destructive other programs' temp files"] },
    ]),
  ],
  { "report.awk": '{ print $1 > "out.txt" }' },
);

expectEffects(
  [
    [String.raw`cmd /c "rd /s /q \"D:\work\a\""`, { effects: ["destructive D://**", "destructive D:/work/a/**"] }],
    [String.raw`cmd /c "del /s /q \"D:\my work\a\"" 2>&1; git status`, { effects: ["destructive D://**"] }],
    [`irm -Method Post https://example.com/mcp -Body '{"jsonrpc":"2.0","method":"ping"}'`, { only: ["network"] }],
    [String.raw`cmd /c 'rd /s /q "D:\my work"'`, { effects: ["destructive D:/my work/**"] }],
  ],
  {},
  { dialect: "powershell", cwd: "D:/work", platform: "windows" },
);

test("the agent's own files in the temp folder are nobody else's", () => {
  const effects = stepsOf("rm -rf /tmp/app-* /tmp/$X /tmp/a/*; rm -r $(mktemp -d)").flatMap((step) => step.effects);
  assert.deepEqual(
    effects.filter(({ resource }) => resource),
    [],
  );
});

test("a test database holds nothing to lose", () => {
  const lossesIn = (command) => stepsOf(command)[0].effects.flatMap((effect) => lossesOf(effect) ?? []);
  assert.deepEqual(lossesIn("RAILS_ENV=test rails db:reset"), []);
  assert.deepEqual(lossesIn("dropdb shop_test"), []);
  assert.notDeepEqual(lossesIn("rails db:reset"), []);
  assert.notDeepEqual(lossesIn("artisan migrate:fresh --env=testing"), []);
});

expectTag(
  "destructive",
  `
    git checkout --ours resolved.js
    git checkout --theirs .
    git checkout -- open.js`,
  `
    git checkout --ours open.js
    git checkout --theirs -- open.js
    git restore --ours open.js`,
  { "open.js": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n", "resolved.js": "a + b\n" },
);

expectTag(
  "destructive",
  `
    bin/cake migrations rollback -t 0
    php bin/cake.php migrations rollback --target=0
    piccolo migrations backwards shop all --auto_agree
    sea-orm-cli migrate fresh
    aerich downgrade -v 0
    dvc gc --workspace --cloud
    security delete-keychain login.keychain
    bun -e 'import { Database } from "bun:sqlite"; new Database("shop.db").run("DROP TABLE orders")'`,
  `
    bin/cake migrations migrate
    bin/cake migrations rollback -t 0 --dry-run
    piccolo migrations forwards all
    piccolo migrations backwards shop all --preview
    sea-orm-cli migrate up
    bun -e 'import { Database } from "bun:sqlite"; new Database("shop.db").query("SELECT 1").get()'`,
  { "shop.db": "rows" },
);
