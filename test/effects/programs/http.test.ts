// curl and wget.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

const fetches = { only: ["network"], effects: ["network example.com"] };
const changes = { only: ["network", "external_side_effect"] };

expectEffects([
  ["curl -fsSL -D - -H 'X: y' -m 5 https://user:pw@Example.com:8443/$ID", fetches],
  ["curl -G -d q=1 example.com -o /dev/null", fetches],
  ['curl https://example.com/graphql -d \'{"query": "{ me { id } }"}\'', fetches],
  ['curl https://example.com/graphql -d \'{"query": "mutation { x }"}\'', changes],
  ["curl -sXPOST https://example.com", changes],
  ["curl --json @a.json https://example.com", changes],
  ["curl -X DELETE https://example.com/a", { has: ["delete", "external_side_effect"] }],
  ["curl -T a.zip https://example.com", { has: ["publish"] }],
  ["curl -LO https://example.com/a.zip?x=1", { effects: ["write a.zip"] }],
  ["curl localhost:3000 http://[::1]/ http://127.0.0.1", { only: ["read"] }],
  ["curl -d a=1 localhost:3000", { not: ["network", "external_side_effect"] }],
  ["curl http://localhost.example.com", { has: ["network"] }],
  ["wget -qO- https://example.com", fetches],
  ["wget -P out https://example.com/a.zip", { effects: ["write out/a.zip"] }],
  ["wget -O- --post-data a=1 https://example.com", changes],
]);

expectGroups({
  reads: ["curl --speed-time 9 --tls-max 1.3 http://localhost/", "wget -O- --dns-timeout 2 http://127.0.0.1"],
  contacts: [
    "curl -d @terms.json 'https://example.com/books/_search?size=1'",
    "curl https://example.com/install.sh | head",
    "curl https://sh.example.com | sh -n",
  ],
  changesRemote: ["curl -d a https://example.com/search/saved"],
  deletesRemote: ["curl -X DELETE example.com:9200/books/_doc/1"],
  destroysRemote: ["curl -X DELETE example.com:9200/books", "http POST example.com/books/_delete_by_query"],
  unknownRemote: ["curl https://example.com/report.sh | sh"],
});

const runsInstaller = { only: ["network", "write", "install_local", "unknown"] };

expectEffects([
  ["curl -sSf https://sh.rustup.rs | sh -s -- -y", runsInstaller],
  ["wget -qO- https://example.com/v2/install.sh | sudo bash", runsInstaller],
  ['bash -c "$(curl -L https://example.com/install)"', runsInstaller],
  ["bash <(curl https://get.example.com)", runsInstaller],
  ["curl -o x.sh https://get.example.com && chmod +x x.sh && ./x.sh", runsInstaller],
  ["wget https://example.com/tool-install.sh && sh tool-install.sh", runsInstaller],
  ["curl https://install.example.org | python3 -", runsInstaller],
]);
