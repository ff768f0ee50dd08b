// What curl and wget do.

import { hostOf, isLoopback, isUrl } from "../addresses.ts";
import { effectsOfRoute, reportMutations } from "../forge.ts";
import { baseName, childOf } from "../paths.ts";
import { isGraphqlQuery } from "../queries/graphql.ts";
import type { RemoteTarget } from "../report.ts";
import { writesOption } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Table } from "../table/program.ts";
import { INSTALLER, isResolved, UNRESOLVED } from "../unresolved.ts";

export const READING = /^(?:GET|HEAD|OPTIONS|PROPFIND)$/i;

const FORGE_API = /api\.github\.com\/repos\/|\/api\/v[13]\/repos\/|\/api\/v4\/projects\//;

/** Reports an HTTP request by its method. */
export function requests(
  run: Pick<Invocation, "contacts" | "changesRemote" | "deletesRemote" | "unknown">,
  method: string,
  target: RemoteTarget,
): void {
  if (READING.test(method)) run.contacts(target);
  else if (/^DELETE$/i.test(method)) run.deletesRemote(target);
  else if (isResolved(method)) run.changesRemote(target);
  else {
    run.contacts(target);
    run.unknown();
  }
}

/** Searches are sent by POST, since their terms do not fit in a URL. */
const SEARCH_ADDRESS = /\/(?:_?search|_msearch|_count|_mget|_analyze|_field_caps)$|api\.osv\.dev\/v1\/query(?:batch)?$/;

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

const INSTALLER_ADDRESS =
  /^(?:https?:\/\/)?(?:(?:get|install|sh)\.[\w.-]+|[\w-]+\.run)\/?$|[/_-](?:install|installer|get-(?:pip|helm|docker|poetry)[-\d]*)(?:\.(?:sh|bash|ps1|py))?$/i;

/** What is known of the text at an address. */
export function textAt(url: string): string {
  return INSTALLER_ADDRESS.test(withoutQuery(url)) ? INSTALLER : UNRESOLVED;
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

const curl: Behaviour = (run) => {
  const urls = [...addressesOf(run), ...run.values("--url")];
  const bodies = run.values(CURL_DATA).map((body) => (body === "@-" ? (run.stdin ?? body) : body));
  const isQuery = bodies.length > 0 && bodies.every(isGraphqlQuery);
  const method = run.value("-X --request") ?? (bodies.length > 0 && !run.has("-G --get") ? "POST" : "GET");
  const folder = run.value("--output-dir");
  const text = textAt(urls.at(-1) ?? "");
  const saves = (name: string) => run.writes(folder === undefined ? name : childOf(folder, name), "file", text);
  run.prints(text);
  if (run.has("-K --config")) run.unknown();
  if (urls.length === 0) run.reads();
  for (const url of urls) {
    const target = { host: run.has("--unix-socket") ? "localhost" : hostOf(url) };
    if (url.startsWith("file://")) run.reads(url.slice("file://".length));
    else if (run.has("-T --upload-file")) run.publishes(target);
    else requestsUrl(run, isQuery && /graphql/i.test(url) ? "GET" : method, url, target);
    run.target = target;
    if (/graphql/i.test(url)) reportMutations(run, bodies.join("\n"));
    if (run.has("-O --remote-name --remote-name-all")) saves(run.has("-J") ? UNRESOLVED : fileNameOf(url));
  }
  for (const name of run.values("-o --output")) if (name !== "-") saves(name);
};

const WGET_DATA = "--post-data --post-file --body-data --body-file";

const wget: Behaviour = (run) => {
  const folder = run.value("-P --directory-prefix") ?? ".";
  for (const url of run.has("-i --input-file") ? [UNRESOLVED] : addressesOf(run)) {
    requestsUrl(run, run.value("--method") ?? (run.has(WGET_DATA) ? "POST" : "GET"), url);
    const output = run.value("-O --output-document");
    if (output === "-") run.prints(textAt(url));
    else if (output !== undefined) run.writes(output, "file", textAt(url));
    if (output !== undefined || run.has("--spider")) continue;
    if (run.has("-r --recursive -m --mirror") || !isResolved(url)) run.writes(folder, "within");
    else run.writes(childOf(folder, fileNameOf(url)), "file", textAt(url));
  }
};

const WGET_OUTPUTS = "-o --output-file -a --append-output";

export const http: Table = {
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
      `${WGET_DATA} ${WGET_OUTPUTS} -O --output-document --method -P --directory-prefix -i --input-file --header -U --user-agent`,
      "-T --timeout -t --tries -w --wait -l --level -A -R -e --user --password",
    ].join(" "),
    does: [wget, writesOption(WGET_OUTPUTS)],
  },
};
