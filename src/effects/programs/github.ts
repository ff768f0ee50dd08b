// What GitHub's `gh` does.

import { hostOf, isUrl } from "../addresses.ts";
import { changesWorktree, discardsWorktree, records, repositoryOf } from "../git/invocation.ts";
import { baseName } from "../paths.ts";
import { isGraphqlMutation, isGraphqlQuery } from "../queries/graphql.ts";
import {
  changesRemote,
  contacts,
  deletesRemote,
  destroysRemote,
  installsGlobally,
  publishes,
  reads,
  uninstallsGlobally,
  unknown,
  when,
  writesElsewhere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { overwrites } from "../table/services.ts";
import { hasOperands } from "../table/tools.ts";
import { isResolved, resolvedOrNull, UNRESOLVED } from "../unresolved.ts";
import { requests } from "./http.ts";

const FIELDS = "-f --raw-field -F --field";

/** The repository that an option or an argument names, or else the one that this checkout came from. */
function aimsAtRepository(run: Invocation): void {
  const [first = ""] = run.operands;
  const isNamed = isUrl(first) || (run.step.operation?.startsWith("gh repo") && first.includes("/"));
  const named = run.value("-R --repo") ?? (isNamed ? first : run.variable("GH_REPO"));
  const host = hostOf(run.value("--hostname") ?? run.variable("GH_HOST") ?? "github.com");
  if (named === undefined) {
    const repository = repositoryOf(run);
    const name = ["upstream", "github"].find((each) => repository.setting(`remote.${each}.url`)) ?? "origin";
    const remote = repository.remote(name);
    run.target = remote.kind === "server" && remote.target.host ? remote.target : { host, resource: null };
    return;
  }
  const parts = named.replace(/^https?:\/\/|\.git$/g, "").split("/");
  const hasHost = parts.length > 2;
  const resource = resolvedOrNull(parts.slice(hasHost ? 1 : 0, 3).join("/"));
  run.target = { host: hasHost ? hostOf(parts[0]) : host, resource };
}

function methodOf(run: Invocation, endpoint: string): string {
  if (/^\/?markdown(?:\/raw)?$/.test(endpoint)) return "GET";
  if (endpoint !== "graphql") return run.value("-X --method") ?? (run.has(`${FIELDS} --input`) ? "POST" : "GET");
  const query = run
    .values(FIELDS)
    .find((field) => field.startsWith("query="))
    ?.slice("query=".length);
  const file = query?.startsWith("@") ? query.slice(1) : run.value("--input");
  const text = file === undefined ? query : file === "-" ? run.stdin : run.readFile(file);
  if (text !== undefined && isGraphqlQuery(text.replace(/#.*/g, ""))) return "GET";
  return text !== undefined && isGraphqlMutation(text) ? "POST" : UNRESOLVED;
}

const api: Behaviour = (run) => {
  const [endpoint = ""] = run.operands;
  const [, repository, below] = /(?:^|\/)repos\/([^/]+\/[^/?]+)(\/.)?/.exec(endpoint) ?? [];
  const method = methodOf(run, endpoint);
  if (repository === undefined) run.target = { ...run.target, resource: null };
  else if (!/[{:]/.test(repository)) run.target = { ...run.target, resource: resolvedOrNull(repository) };
  if (repository !== undefined && !below && /^delete$/i.test(method)) run.destroysRemote();
  else requests(run, method, {});
};

const downloads: Behaviour = (run) => {
  const file = run.value("-O --output");
  run.contacts();
  if (file === undefined) run.writes(run.value("-D --dir") ?? ".", "within");
  else if (file !== "-") run.writes(file);
};

const clones: Behaviour = (run) => {
  run.contacts();
  run.writes(run.operands[1] ?? baseName(run.operands[0] ?? ""), "within");
};

/** Most groups use the same verbs in the same sense. */
function group(own: Table = {}, valueOptions = ""): Program {
  const verbs: Table = {
    "list|ls|view|status|diff|checks|watch|get|check|verify|logs|search|item-list|field-list|ports|trusted-root":
      contacts,
    help: reads,
    "delete|remove|delete-asset|item-delete|field-delete": when("--all", destroysRemote, deletesRemote),
    download: downloads,
    clone: clones,
  };
  const otherwise = when((run) => isResolved(run.operands[0] ?? ""), changesRemote, [contacts, unknown]);
  return { valueOptions, subcommands: { ...verbs, ...own }, otherwise };
}

const updatesCheckout = when("-f --force", discardsWorktree, changesWorktree);
const closes = [changesRemote, when("-d --delete-branch", [deletesRemote, records], [])];

const gh: Program = {
  valueOptions: "-R --repo --hostname -q --jq --json --template -t --title -b --body --body-file --notes",
  prepare: aimsAtRepository,
  subcommands: {
    api: { valueOptions: `${FIELDS} -X --method -H --header --input --cache -p --preview`, does: api },
    pr: group({
      "checkout|co": [contacts, updatesCheckout],
      "create|new|comment|edit|review|ready|reopen|lock|unlock|update-branch|revert": changesRemote,
      "merge|close": closes,
    }),
    issue: group({
      "create|new|comment|edit|close|reopen|lock|unlock|pin|unpin|transfer": changesRemote,
      develop: when("-l --list", contacts, changesRemote),
    }),
    repo: group({
      "create|new": when("--push", publishes, changesRemote),
      "edit|fork|rename|archive|unarchive": changesRemote,
      // With no repository named, it is this checkout that is brought up to date.
      sync: when(hasOperands, when("--force", overwrites, changesRemote), [contacts, updatesCheckout]),
      "deploy-key|autolink|gitignore|license": group(),
      "set-default": records,
      delete: destroysRemote,
    }),
    release: group(
      { "create|new|upload": publishes, edit: changesRemote, delete: destroysRemote },
      "-D --dir -O --output -p -n",
    ),
    gist: group({ "create|new": publishes, "edit|rename": changesRemote }),
    run: group({ "rerun|cancel": changesRemote }, "-D --dir -n"),
    workflow: group({ "run|enable|disable": changesRemote }),
    "secret|variable": group({ set: changesRemote }),
    label: group({ clone: changesRemote }),
    "cache|project|ruleset|org|ssh-key|gpg-key|codespace|cs|attestation|discussion|agent-task": group(),
    "search|status|browse": contacts,
    auth: { subcommands: { token: reads, status: contacts }, otherwise: [contacts, writesElsewhere] },
    "config|alias": { subcommands: { "get|list|ls": reads }, otherwise: writesElsewhere },
    "extension|extensions|ext": {
      subcommands: { "install|upgrade": installsGlobally, remove: uninstallsGlobally, list: reads, search: contacts },
    },
    "completion|help|version": reads,
  },
  otherwise: [contacts, unknown],
};

export const github: Table = { gh };
