// What HTTP clients, and the tools that probe a network or send mail, do.

import { anyOf, ignoringCase } from "../../formats/patterns.ts";
import { hostOf, isLoopback, isUrl } from "../addresses.ts";
import type { Effect } from "../effect.ts";
import { effectsOfRoute, isGraphqlQuery, reportMutations } from "../forge.ts";
import { baseName, childOf } from "../paths.ts";
import type { RemoteTarget } from "../report.ts";
import { settingsIn } from "../table/arguments.ts";
import {
  changesRemote,
  contacts,
  downloads,
  reads,
  unknown,
  when,
  writesHere,
  writesOption,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { sends, sendsInput, shows } from "../table/secrets.ts";
import { opensSession, THIS_MACHINE } from "../table/services.ts";
import { isResolved, originsOf, UNRESOLVED, valueFrom } from "../unresolved.ts";

export const READING = /^(?:GET|HEAD|OPTIONS|PROPFIND)$/i;

const FORGE_API = /api\.github\.com\/repos\/|\/api\/v[13]\/repos\/|\/api\/v4\/projects\//;

/** Reports an HTTP request by its method. */
export function requests(run: Invocation, method: string, target?: RemoteTarget): void {
  if (READING.test(method)) run.contacts(target);
  else if (/^DELETE$/i.test(method)) run.deletesRemote(target);
  else if (isResolved(method)) run.changesRemote(target);
  else {
    run.contacts(target);
    run.unknown();
  }
}

/** Searches are sent by POST, since their terms do not fit in a URL. */
const SEARCH_ADDRESS = anyOf(
  /\/(?:_?search|_msearch|_count|_mget|_analyze|_field_caps|_explain|count_tokens)$/,
  /api\.notion\.com\/.*\/query$|api\.osv\.dev\/v1\/query(?:batch)?$/,
);

/** Deleting one of these takes a whole search index or repository. */
const WHOLE_STORE = /\/(?:_all|\*)$|:9200\/[^/_][^/]*$|api\.github\.com\/repos\/[^/]+\/[^/]+$/;

/** Reports an HTTP request by its method and by what its address is known to stand for. */
export function requestsUrl(run: Invocation, method: string, url: string, target = { host: hostOf(url) }): void {
  const address = withoutQuery(url).replace(/\/$/, "");
  const isPost = /^POST$/i.test(method);
  const wipes = isPost ? address.endsWith("/_delete_by_query") : /^DELETE$/i.test(method) && WHOLE_STORE.test(address);
  if (wipes) run.destroysRemote(target);
  else requests(run, isPost && SEARCH_ADDRESS.test(address) ? "GET" : method, target);
  if (!FORGE_API.test(address) || READING.test(method) || isLoopback(target.host)) return;
  for (const effect of effectsOfRoute(method, address)) run.add({ ...target, ...effect });
}

const INSTALLER_ADDRESS = ignoringCase.anyOf(
  // A host that serves nothing else: `https://get.docker.com`.
  /^(?:https?:\/\/)?(?:(?:get|install|sh)\.[\w.-]+|[\w-]+\.run)\/?$/,
  /[/_-](?:install|installer|get-(?:pip|helm|docker|poetry)[-\d]*)(?:\.(?:sh|bash|ps1|py))?$/,
);

/** The text at an address cannot be read. Running it is `unknown` with that host, and an installer's also installs. */
export function textAt(url: string): string {
  const download: Effect = { tag: "unknown", host: hostOf(url) };
  if (isLoopback(download.host)) return UNRESOLVED;
  const isInstaller = INSTALLER_ADDRESS.test(withoutQuery(url));
  return valueFrom(isInstaller ? [download, { tag: "install_global", package: null }] : [download]);
}

function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, "");
}

function fileNameOf(url: string): string {
  return baseName(withoutQuery(url));
}

/** Beside a whole URL, a plain word or a number is the value of an option that is not listed. */
function addressesOf({ operands }: Invocation): string[] {
  return operands.some(isUrl) ? operands.filter((word) => !/^[\w-]*(?:\.\d+)?$/.test(word)) : operands;
}

const CURL_DATA = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string";
const CURL_OUTPUTS = "-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr";

/** JSON-RPC is always sent by POST too. These methods, of MCP and of Ethereum's nodes among others, only read. */
function isReadingRpc(body: string): boolean {
  const methods = [...body.matchAll(/"method"\s{0,9}:\s{0,9}"([^"]{0,99})"/g)].map(([, method = ""]) => method);
  const reads =
    /(?:^|[/_.])(?:list|get|read|ping|initialized?$|(?:blockNumber|chainId|gasPrice|estimateGas|version)$)|^eth_call$/;
  return body.includes('"jsonrpc"') && methods.length > 0 && methods.every((method) => reads.test(method));
}

/** The method that a request amounts to. GraphQL and JSON-RPC send by POST also what only asks. */
export function methodFor(method: string, url: string, bodies: string[]): string {
  const onlyAsks = bodies.length > 0 && bodies.every(/graphql/i.test(url) ? isGraphqlQuery : isReadingRpc);
  return onlyAsks ? "GET" : method;
}

/** `@file`, `name=@file;type=…` and `name=<file` stand for what the file holds. */
const fileInBody = (body: string) => /^(?:[^=@]*=?@|[^=]*=<)([^;]+)/.exec(body)?.[1] ?? "";

const curl: Behaviour = (run) => {
  const urls = [...addressesOf(run), ...run.values("--url")];
  const bodies = run.values(CURL_DATA).map((body) => (body === "@-" ? (run.stdin ?? body) : body));
  const method = run.value("-X --request") ?? (bodies.length > 0 && !run.has("-G --get") ? "POST" : "GET");
  const folder = run.value("--output-dir");
  const text = textAt(urls.at(-1) ?? "");
  const saves = (name: string) => run.writes(folder === undefined ? name : childOf(folder, name), "file", text);
  run.prints(text);
  // The request's headers are shown on standard error, with the token that signs it.
  if (run.has("-v --verbose") && run.context.stderr === "shown") {
    for (const secret of originsOf(run.values("-H --header").join(), "secret")) run.add(secret);
  }
  if (run.has("-K --config")) run.unknown();
  if (urls.length === 0) run.reads();
  for (const url of urls) {
    const target = { host: run.has("--unix-socket") ? "localhost" : hostOf(url) };
    if (url.startsWith("file://")) run.reads(url.slice("file://".length));
    else if (run.has("-T --upload-file")) run.publishes(target);
    else requestsUrl(run, methodFor(method, url, bodies), url, target);
    run.target = target;
    sends(run, [...run.values("-T --upload-file"), ...run.values(CURL_DATA).map(fileInBody)], bodies);
    if (/graphql/i.test(url)) reportMutations(run, bodies.join("\n"));
    if (run.has("-O --remote-name --remote-name-all")) saves(run.has("-J") ? UNRESOLVED : fileNameOf(url));
  }
  for (const name of run.values("-o --output")) if (name !== "-") saves(name);
};

const WGET_DATA = "--post-data --post-file --body-data --body-file";

const wget: Behaviour = (run) => {
  const folder = run.value("-P --directory-prefix") ?? ".";
  for (const url of run.has("-i --input-file") ? [UNRESOLVED] : addressesOf(run)) {
    const method = run.value("--method") ?? (run.has(WGET_DATA) ? "POST" : "GET");
    requestsUrl(run, methodFor(method, url, run.values("--post-data --body-data")), url);
    run.target.host = hostOf(url);
    sends(run, run.values("--post-file --body-file"), run.values(WGET_DATA));
    const output = run.value("-O --output-document");
    if (output === "-") run.prints(textAt(url));
    else if (output !== undefined) run.writes(output, "file", textAt(url));
    if (output !== undefined || run.has("--spider")) continue;
    if (run.has("-r --recursive -m --mirror") || !isResolved(url)) run.writes(folder, "within");
    else run.writes(childOf(folder, fileNameOf(url)), "file", textAt(url));
  }
};

const WGET_OUTPUTS = "-o --output-file -a --append-output";

const METHOD = /^(?:GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE)$/i;

/** `name=value`, `name:=json` and `name@file` make a body. `name==value` and `Header:value` do not. */
const BODY_ITEM = /^[^:=@]*(?::=|=(?!=)|@)/;

const httpie: Behaviour = (run) => {
  const method = METHOD.test(run.operands[0] ?? "") ? run.operands[0] : undefined;
  const [url = "", ...items] = run.operands.slice(method ? 1 : 0);
  const isFed = run.stdin !== undefined && !run.has("-I --ignore-stdin");
  const hasBody = isFed || run.has("--raw") || items.some((item) => BODY_ITEM.test(item));
  const fields = items.some(fileInBody) ? UNRESOLVED : JSON.stringify(settingsIn(items));
  const body = run.value("--raw") ?? (isFed ? run.stdin : undefined) ?? fields;
  const address = url.startsWith(":") ? THIS_MACHINE + url : url;
  requestsUrl(run, methodFor(method ?? (hasBody ? "POST" : "GET"), url, hasBody ? [body] : []), address);
  run.target.host = url.startsWith(":") ? THIS_MACHINE : hostOf(url);
  sends(run, ["-", ...items.map(fileInBody)]);
  if (run.has("-d --download") && !run.has("-o --output")) writesHere(run);
};

/** A tool whose first operand is the host that it talks to. */
function probe(valueOptions: string, does: Behaviour | Behaviour[] = contacts): Program {
  const prepare: Behaviour = (run) => {
    run.target.host = hostOf(run.operands.find((word) => !/^[+@]/.test(word)));
  };
  return { valueOptions, prepare, does };
}

const callsGrpc = when((run) => /^(?:list|describe)$/.test(run.operands[1] ?? ""), contacts, opensSession);

const printsKey = (run: Invocation) =>
  /^(?:rsa|ec|pkey|pkcs8|base64|enc)$/.test(run.operands[0] ?? "") &&
  !run.has("-out -pubout -pubin") &&
  (!run.has("-noout") || run.has("-text"));

const openssl: Program = {
  valueOptions: "-out -keyout -in",
  optionStyle: "words",
  subcommands: { s_client: { hostOption: "-connect", does: contacts } },
  otherwise: [reads, writesOption("-out -keyout"), when(printsKey, (run) => shows(run, run.values("-in")), [])],
};

export const network: Table = {
  curl: {
    valueOptions: [
      `${CURL_DATA} ${CURL_OUTPUTS} -X --request -T --upload-file -o --output --output-dir --url -K --config`,
      "-H --header -u --user -A --user-agent -e --referer -b --cookie -w --write-out -x --proxy -U --proxy-user",
      "-m --max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate",
      "-E --cert --key --cacert --capath --resolve --connect-to --unix-socket --interface --proto --proto-redir",
      "-r --range -C --continue-at -z --time-cond -y -Y --oauth2-bearer --aws-sigv4 --noproxy --url-query --netrc-file",
    ].join(" "),
    does: [curl, writesOption(CURL_OUTPUTS)],
  },
  wget: {
    valueOptions: [
      `${WGET_DATA} ${WGET_OUTPUTS} -O --output-document --method -P --directory-prefix -i --input-file --header`,
      "-U --user-agent -T --timeout -t --tries -w --wait -l --level -A -R -e --user --password",
    ].join(" "),
    does: [wget, writesOption(WGET_OUTPUTS)],
  },
  "http|https|xh|xhs": {
    valueOptions: "-a --auth -A --auth-type -o --output -p --print --pretty --session --timeout --verify --raw",
    dryRun: "--offline",
    does: [httpie, writesOption("-o --output")],
  },
  "aria2c|axel|yt-dlp": probe("-o -d -x -s -n -f", downloads),
  "lynx|w3m|links": { ...probe(""), optionStyle: "words" },
  "ping|ping6|traceroute|tracepath|mtr": probe("-c -i -I -s -t -w -W -m"),
  "dig|nslookup|host|whois|drill": probe("-t -p"),
  nmap: { ...probe("-p"), optionStyle: "words" },
  "nc|ncat|netcat": probe(
    "-w -p -s -i -q -G -x",
    when("-l", unknown, when("-z", contacts, [opensSession, sendsInput])),
  ),
  telnet: probe("-l", opensSession),
  "websocat|wscat": opensSession,
  socat: when(
    (run) => run.operands.some((word) => /^(?:tcp|udp|ssl|openssl)[46]?:/i.test(word)),
    opensSession,
    unknown,
  ),
  grpcurl: { ...probe("-d -H -proto -import-path -protoset -max-time", callsGrpc), optionStyle: "words" },
  "ab|wrk|hey": probe("-n -c -t -d -H -m -p -T -z", when("-p -u -m", changesRemote, contacts)),
  // A tunnel lets anyone reach a port on this machine.
  ngrok: { subcommands: { "http|tcp|tls|start": changesRemote, "config check": reads } },
  cloudflared: { subcommands: { "tunnel list|tunnel info": contacts, tunnel: changesRemote } },
  "mail|mailx|sendmail|mutt|msmtp|swaks": when(
    (run) => run.operands.length > 0 || run.has("-t --to"),
    [changesRemote, sendsInput],
  ),
  openssl,
};
