// What the command lines of GitHub and GitLab do.

import { hostOf, isUrl } from "../addresses.ts";
import type { ThreadTag } from "../forge.ts";
import { effectsOfRoute, isGraphqlMutation, isGraphqlQuery, onThread, reportMutations } from "../forge.ts";
import { changesWorktree, discardsWorktree, records, repositoryOf } from "../git/invocation.ts";
import { baseName } from "../paths.ts";
import { settingsIn } from "../table/arguments.ts";
import {
  changesRemote,
  contacts,
  deletesRemote,
  destroysRemote,
  downloads,
  installsGlobally,
  inTurn,
  publishes,
  pushes,
  reads,
  skipsChecks,
  uninstallsGlobally,
  unknown,
  uploads,
  when,
  writesElsewhere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { sends, sendsInput } from "../table/secrets.ts";
import { alters, namedBy, opensSession, overwrites, removes } from "../table/services.ts";
import { hasOperands } from "../table/tools.ts";
import { byVerb } from "../table/verbs.ts";
import { isResolved, resolvedOrNull, UNRESOLVED } from "../unresolved.ts";
import { READING, requests } from "./network.ts";

const FIELDS = "-f --raw-field -F --field";
const THREAD_NUMBER = /(?:^[#!]?|\/(?:pull|issues|merge_requests)\/)(\d+)(?:$|[/#?])/;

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

function sendsGraphql(run: Invocation): void {
  const { query } = settingsIn(run.values(FIELDS));
  const file = query?.startsWith("@") ? query.slice(1) : run.value("--input");
  const text = (file === undefined ? query : file === "-" ? run.stdin : run.readFile(file)) ?? "";
  if (isGraphqlQuery(text.replace(/#.*/g, ""))) run.contacts();
  else requests(run, isGraphqlMutation(text) ? "POST" : UNRESOLVED);
  reportMutations(run, text);
}

const callsApi: Behaviour = (run) => {
  const [endpoint = ""] = run.operands;
  const [, repository, below] = /(?:^|\/)repos\/([^/]+\/[^/?]+)(\/.)?/.exec(endpoint) ?? [];
  const method = run.value("-X --method") ?? (run.has(`${FIELDS} --input`) ? "POST" : "GET");
  if (repository === undefined) run.target = { ...run.target, resource: null };
  else if (!/[{:]/.test(repository)) run.target = { ...run.target, resource: resolvedOrNull(repository) };
  if (endpoint === "graphql") sendsGraphql(run);
  else if (READING.test(method) || /^\/?markdown(?:\/raw)?$/.test(endpoint)) run.contacts();
  else if (repository !== undefined && !below && /^delete$/i.test(method)) run.destroysRemote();
  else {
    requests(run, method);
    for (const effect of effectsOfRoute(method, endpoint, settingsIn(run.values(FIELDS)))) run.refines(effect);
  }
};

const api: Program = { valueOptions: `${FIELDS} -X --method -H --header --input --cache -p --preview`, does: callsApi };

const posts = inTurn(changesRemote, (run) => sends(run, run.values("--body-file -F"), run.values("-b --body")));

/** A pull request is named by its number, its URL or its branch, and else is that of the branch checked out. */
function onPullRequest(tag: ThreadTag, isNew = false): Behaviour {
  return (run) => {
    const repository = repositoryOf(run);
    const named = isNew ? run.value("-H --head -s --source-branch")?.replace(/^.*:/, "") : run.operands[0];
    const id = isNew ? undefined : THREAD_NUMBER.exec(named ?? "")?.[1];
    const branch = named === undefined ? repository.branch : resolvedOrNull(named);
    posts(run);
    run.refines({ ...onThread(tag, "pull_request", id, isNew), ...(id === undefined && repository.onBranch(branch)) });
  };
}

function onIssue(isNew = false): Behaviour {
  return (run) => {
    const id = isNew ? undefined : THREAD_NUMBER.exec(run.operands[0] ?? "")?.[1];
    posts(run);
    run.refines(onThread("comment", "issue", id, isNew));
  };
}

const savesAssets: Behaviour = (run) => {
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
    "list|ls|view|status|diff|checks|watch|get|check|verify|logs|search": contacts,
    "item-list|field-list|ports|trusted-root|read-file|read-dir|verify-asset|preview": contacts,
    help: reads,
    "delete|remove|delete-asset|item-delete|field-delete": when("--all", destroysRemote, deletesRemote),
    download: savesAssets,
    clone: clones,
  };
  const otherwise = when((run) => isResolved(run.operands[0] ?? ""), changesRemote, [contacts, unknown]);
  return { valueOptions, subcommands: { ...verbs, ...own }, otherwise };
}

const updatesCheckout = when("-f --force", discardsWorktree, changesWorktree);
const mayDeleteBranch = when("-d --delete-branch", [deletesRemote, records], []);
const merges = when("--disable-auto", onPullRequest("pull_request"), onPullRequest("merge"));

const sendsOperands: Behaviour = (run) => sends(run, run.operands);

const pushesBranch: Behaviour = (run) => {
  const repository = repositoryOf(run);
  run.publishes();
  run.refines({ tag: "push", ...repository.onBranch(repository.branch) });
};

const gh: Program = {
  valueOptions: "-R --repo --hostname -q --jq --json --template -t --title -b --body --body-file --notes",
  prepare: aimsAtRepository,
  subcommands: {
    api,
    pr: group(
      {
        "checkout|co": [contacts, updatesCheckout],
        "create|new|revert": onPullRequest("pull_request", true),
        "edit|ready|reopen|lock|unlock|update-branch": onPullRequest("pull_request"),
        "comment|review": onPullRequest("comment"),
        merge: [merges, mayDeleteBranch, when("--admin", skipsChecks, [])],
        close: { valueOptions: "-c --comment", does: [onPullRequest("pull_request"), mayDeleteBranch] },
      },
      `-H --head -B --base -F --subject --match-head-commit --add-label --remove-label --add-reviewer --add-assignee`,
    ),
    issue: group(
      {
        "create|new": onIssue(true),
        "comment|edit|close|reopen|lock|unlock|pin|unpin|transfer": onIssue(),
        develop: when("-l --list", contacts, changesRemote),
      },
      "-F",
    ),
    repo: group({
      "create|new": when("--push", pushes, changesRemote),
      "edit|fork|rename|archive|unarchive": changesRemote,
      // With no repository named, it is this checkout that is brought up to date.
      sync: when(hasOperands, when("--force", overwrites, changesRemote), [contacts, updatesCheckout]),
      "deploy-key|autolink|gitignore|license": group(),
      "set-default": records,
      delete: destroysRemote,
    }),
    release: group(
      { "create|new|upload": [publishes, sendsOperands], edit: changesRemote, delete: destroysRemote },
      "-D --dir -O --output -p -n",
    ),
    gist: group({ "create|new": [uploads, sendsOperands, sendsInput], "edit|rename": changesRemote }),
    run: group({ "rerun|cancel": changesRemote }, "-D --dir -n"),
    workflow: group({ "run|enable|disable": changesRemote }),
    "secret|variable": group({ set: changesRemote }),
    label: group({ clone: changesRemote }),
    "cache|project|ruleset|org|ssh-key|gpg-key|codespace|cs|attestation|discussion|agent-task": group(),
    co: [contacts, updatesCheckout],
    skill: group({ publish: publishes, "install|update": downloads }),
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

const glab: Program = {
  host: "gitlab.com",
  hostOption: "--hostname",
  valueOptions: "-R --repo --token -m --message -t --title",
  prepare: namedBy("-R --repo", 0),
  subcommands: {
    api,
    "mr create|mr new": {
      valueOptions: "-s --source-branch",
      does: [onPullRequest("pull_request", true), when("--push -f --fill", pushesBranch, [])],
    },
    "mr update|mr close|mr reopen|mr rebase": onPullRequest("pull_request"),
    "mr note list|issue note list": contacts,
    "mr note|mr comment|mr note create|mr approve|mr revoke": onPullRequest("comment"),
    "mr merge|mr accept": onPullRequest("merge"),
    "issue create|issue new": onIssue(true),
    "issue note|issue comment|issue update|issue close|issue reopen": onIssue(),
    "release create|release upload": publishes,
    "snippet create": uploads,
    "mr checkout|repo clone|ci artifact|job artifact": downloads,
    "issue delete|mr delete|ci delete": removes,
    "config get|alias list|stack list": reads,
    "config|alias": writesElsewhere,
    "stack create|stack save|stack amend|stack next|stack prev|stack switch": records,
    "stack sync": pushes,
  },
  otherwise: byVerb({
    groups: 1,
    scope: "-R --repo",
    verbs: { "run|new|rebase|accept|archive|mirror": alters, "logs|log": contacts },
    otherwise: when((run) => run.operands.length === 1, contacts, opensSession),
  }),
};

export const github: Table = { gh, glab };
