// What HTTP clients other than curl and wget, and the tools that probe a network or send mail, do.
import { expectGroups } from "../../support/effect-groups.ts";

expectGroups({
  reads: [
    "http :3000/health",
    "http --offline POST example.com a=1",
    "nc -z localhost 5432",
    "ping -c 1 127.0.0.1",
    "openssl rand -hex 16",
    "grpcurl -plaintext localhost:50051 list",
    "ab -n 10 http://localhost/",
    "ngrok version",
    "mail -H",
  ],
  writes: ["openssl req -x509 -keyout key.pem -out cert.pem"],
  contacts: [
    "http example.com q==1 Accept:text/html",
    "ping -c 3 example.com",
    "dig +short example.com",
    "nc -zv example.com 443",
    "nmap -p 80 example.com",
    "lynx -dump https://example.com",
    "openssl s_client -connect example.com:443",
    "cloudflared tunnel list",
  ],
  downloads: ["http -d example.com/a.zip", "aria2c https://example.com/a.zip"],
  changesRemote: [
    "http example.com name=a",
    "xh put example.com",
    "echo '{}' | http example.com",
    "ngrok http 3000",
    "cloudflared tunnel --url localhost:3000",
    "mail -s hi a@example.com",
  ],
  deletesRemote: ["https DELETE example.com/a/1"],
  unknownRemote: [
    "nc example.com 80",
    "telnet example.com",
    "grpcurl example.com:443 a.B/C",
    "socat - TCP:example.com:80",
    "websocat wss://example.com",
  ],
  unknown: ["nc -l 8080"],
});
