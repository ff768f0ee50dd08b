// curl and wget.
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
