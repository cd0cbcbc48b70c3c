/** Codex gives some folders as file URLs. A log may come from another system, so this one's rules do not apply. */
export function pathOf(given: string): string {
  const [, host, encoded] = /^file:\/\/([^/]*)(\/.*)$/.exec(given) ?? [];
  if (!encoded) return given;
  const path = encoded.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  if (host && host !== 'localhost') return `//${host}${path}`.replaceAll('/', '\\');
  return /^\/[a-z]:(?:\/|$)/i.test(path) ? path.slice(1).replaceAll('/', '\\') : path;
}
