import type { Call, PullRequest, State } from '../work/state.ts';
import { parseShell } from './shell.ts';

const MOST_KEPT = 20;
/** As GitHub, GitLab, Gitea and Bitbucket spell it. */
const ADDRESS = /https?:\/\/[\w.:-]+\/[\w./~%-]+?\/(?:pulls?|merge_requests|pull-requests)\/(\d{1,9})(?![\w/#-])/g;
const OPENS =
  /^(?:\w+=\S* |(?:env|command|timeout \w+) )*(?:\S*\/)?(?:(?:gh|glab|tea)(?:\.exe)?(?: (?:-R|--repo) \S+)? (?:pr|mr|pulls?) (?:create|new)|hub pull-request|gt (?:submit|ss)|git push .*merge_request\.create)\b/;

/** The addresses of pull requests in a command's output. */
export const findAddresses = (output: string): string[] =>
  /\/(?:pull|merge_)/.test(output) ? [...new Set(output.match(ADDRESS))].slice(-MOST_KEPT) : [];

/** The words of each part of a command line that opens a pull request. */
export const findOpenings = (command: string): string[][] =>
  /create|new|pull-request|gt s/.test(command)
    ? parseShell(command)
        .map(({ words }) => words.map(({ text }) => text))
        .filter((words) => OPENS.test(words.join(' ')))
    : [];

export function addPullRequests(known: PullRequest[], added: PullRequest[]): PullRequest[] {
  const byUrl = new Map(known.map((request) => [request.url, request]));
  for (const request of added)
    byUrl.set(request.url, { ...request, title: byUrl.get(request.url)?.title ?? request.title });
  return [...byUrl.values()].slice(-MOST_KEPT);
}

export function notePullRequest(state: State, address: string, title?: string): void {
  const [url, number] = [...address.matchAll(ADDRESS)][0] ?? [];
  if (url) state.pullRequests = addPullRequests(state.pullRequests, [{ number: Number(number), url, title }]);
}

function titleIn(words: string[]): string | undefined {
  const title =
    words.find((_, i) => /^(?:--title|-t)$/.test(words[i - 1] ?? '')) ??
    words.find((word) => word.startsWith('--title='))?.slice('--title='.length);
  // Only the shell knew what a variable stood for.
  return title?.startsWith('$') ? undefined : title?.slice(0, 200);
}

/** Each command that opens one prints its address last, also where it fails because the branch has one already. */
export function noteOpened(state: State, { text }: Call, output: string): void {
  const addresses = findAddresses(output);
  const openings = addresses.length ? findOpenings(text) : [];
  const isPaired = addresses.length >= openings.length;
  for (const [i, address] of (openings.length ? addresses.slice(-openings.length) : []).entries())
    notePullRequest(state, address, isPaired ? titleIn(openings[i] ?? []) : undefined);
}
