// What analysis may know about the machine. Paths are absolute, with forward slashes.
export interface Facts {
  home: string;
  temp: string;
  platform: "posix" | "windows";
  /** An environment variable that names a folder, such as `CODEX_HOME`. No other is known. */
  variable(name: string): string | undefined;
  /** The text of a small regular file. */
  readFile(path: string): string | undefined;
  /** The names in a folder, or `undefined` when it is missing or too large. */
  list(path: string): string[] | undefined;
  /** What a path leads to, through links. */
  kind(path: string): "file" | "folder" | undefined;
  isLink(path: string): boolean;
}
