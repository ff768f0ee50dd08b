// What HTTP clients other than curl and wget, and the tools that probe a network or send mail, do.
import { hostOf } from "../addresses.ts";
import { changesRemote, contacts, reads, unknown, when, writesHere, writesOption } from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { opensSession, THIS_MACHINE } from "../table/services.ts";
import { requestsUrl } from "./http.ts";

const METHOD = /^(?:GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE)$/i;

/** `name=value`, `name:=json` and `name@file` make a body. `name==value` and `Header:value` do not. */
const BODY_ITEM = /^[^:=@]*(?::=|=(?!=)|@)/;

const httpie: Behaviour = (run) => {
  const method = METHOD.test(run.operands[0] ?? "") ? run.operands[0] : undefined;
  const [url = "", ...items] = run.operands.slice(method ? 1 : 0);
  const isFed = run.stdin !== undefined && !run.has("-I --ignore-stdin");
  const hasBody = isFed || run.has("--raw") || items.some((item) => BODY_ITEM.test(item));
  requestsUrl(run, method ?? (hasBody ? "POST" : "GET"), url.startsWith(":") ? THIS_MACHINE + url : url);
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

const openssl: Program = {
  valueOptions: "-out -keyout -in",
  optionStyle: "words",
  subcommands: { s_client: { hostOption: "-connect", does: contacts } },
  otherwise: [reads, writesOption("-out -keyout")],
};

export const network: Table = {
  "http|https|xh|xhs": {
    valueOptions: "-a --auth -A --auth-type -o --output -p --print --pretty --session --timeout --verify --raw",
    dryRun: "--offline",
    does: [httpie, writesOption("-o --output")],
  },
  "aria2c|axel|yt-dlp": probe("-o -d -x -s -n -f", [contacts, writesHere]),
  "lynx|w3m|links": { ...probe(""), optionStyle: "words" },
  "ping|ping6|traceroute|tracepath|mtr": probe("-c -i -I -s -t -w -W -m"),
  "dig|nslookup|host|whois|drill": probe("-t -p"),
  nmap: { ...probe("-p"), optionStyle: "words" },
  "nc|ncat|netcat": probe("-w -p -s -i -q -G -x", when("-l", unknown, when("-z", contacts, opensSession))),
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
  "mail|mailx|sendmail|mutt|msmtp|swaks": when((run) => run.operands.length > 0 || run.has("-t --to"), changesRemote),
  openssl,
};
