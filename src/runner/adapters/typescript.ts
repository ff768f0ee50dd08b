// Lets Node import TypeScript, which versions before 22.18 cannot. Loaded on demand, since the compiler is large.
import { register } from "node:module";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { transform } from "sucrase";
import { messageOf } from "../../formats/user-error.ts";

/** Node runs these hooks in another thread, which has no compiler, so they send each file here. */
const HOOKS = `import { once } from "node:events";
let compiler;
export const initialize = (port) => void (compiler = port);
const isTypeScript = (url) => /\\.m?ts$/.test(url ?? "");

export async function resolve(specifier, context, next) {
  if (!isTypeScript(context.parentURL) || !specifier.startsWith(".")) return next(specifier, context);
  const orElse = (other) => (error) => next(other, context).catch(() => Promise.reject(error));
  const source = specifier.replace(/(\\.(m?)js)?$/, ".$2ts");
  return next(specifier, context).catch(orElse(source)).catch(orElse(specifier + "/index.ts"));
}

export async function load(url, context, next) {
  if (!isTypeScript(url)) return next(url, context);
  const { source } = await next(url, { ...context, format: "module" });
  const { port1, port2 } = new MessageChannel();
  compiler.postMessage({ text: new TextDecoder().decode(source), url, reply: port2 }, [port2]);
  const [{ code, fault }] = await once(port1, "message");
  port1.close();
  if (fault) throw new SyntaxError(fault);
  return { format: "module", source: code };
}`;

let isRegistered = false;

export function allowTypeScript(): void {
  if (isRegistered) return;
  isRegistered = true;
  const { port1, port2 } = new MessageChannel();
  port1.on("message", ({ text, url, reply }: { text: string; url: string; reply: MessagePort }) => {
    try {
      reply.postMessage(transform(text, { transforms: ["typescript"], disableESTransforms: true, filePath: url }));
    } catch (error) {
      reply.postMessage({ fault: messageOf(error) });
    }
  });
  port1.unref();
  register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data: port2, transferList: [port2] });
}
