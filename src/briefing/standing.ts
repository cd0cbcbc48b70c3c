import type { Tracking } from '../git/changes.ts';
import type { BranchStanding } from '../git/standing.ts';
import { count, listSome } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { ago } from '../text/time.ts';
import type { PullRequest } from '../work/state.ts';
import type { BriefingInput, NamedCollision } from './input.ts';
import { listSection, type Section } from './section.ts';

// The words for how a branch stands.

export const pullRequestLabel = ({ number, url }: PullRequest): string =>
  url.includes('/merge_requests/') ? `MR !${number}` : `PR #${number}`;

/** The latest first. */
export const pullRequestLabels = (requests: PullRequest[]): string =>
  listSome(requests.map(pullRequestLabel).reverse(), 3);

export const asOfFetch = (fetchedAt: number | undefined, now: number): string =>
  `as of the last fetch${fetchedAt ? `, ${ago(fetchedAt, now)}` : ''}`;

export const isMerged = (standing: BranchStanding | undefined): standing is BranchStanding =>
  standing?.merged === 'yes' || standing?.merged === 'partly';

const trackingText = ({ upstream, unpushed, unpulled }: Tracking): string =>
  [
    unpushed && `${count(unpushed, 'commit')} not pushed${unpulled ? '' : ` to ${inline(upstream, 100)}`}`,
    unpulled && `${count(unpulled, 'commit')} behind ${inline(upstream, 100)}`,
  ]
    .filter(Boolean)
    .join(' and ');

function remoteText(standing: BranchStanding, requests: PullRequest[]): string {
  const { remote, upstream = '', isGone, merged } = standing;
  if (remote === 'deleted') return 'deleted upstream';
  if (isGone) return remote === 'pushed' ? `only on ${inline(upstream, 100)} now` : 'the branch is gone';
  if (remote === 'pushed') return trackingText({ ...standing, upstream }) || (merged === 'yes' ? '' : 'pushed');
  // A push without `-u` leaves no trace once the remote's branch is pruned.
  if (remote !== 'never-pushed' || merged === 'yes') return '';
  return requests.length || merged === 'partly' ? 'on no remote' : 'never pushed';
}

function baseText(standing: BranchStanding, requests: PullRequest[]): string {
  const { merged, ahead, behind, commits, named, remote, isGone } = standing;
  const base = inline(standing.base ?? '', 100);
  if (!commits) return '';
  if (merged === 'yes') return `merged into ${base}`;
  if (merged === 'partly') return `partly merged into ${base}, which lacks ${count(ahead, 'later commit')}`;
  if (merged === 'unknown') return `git has too little history to compare it with ${base}`;
  const counts = ahead
    ? `${count(ahead, 'commit')} ahead of ${base}${behind ? ` and ${behind} behind` : ''}`
    : behind && !isGone
      ? `${count(behind, 'commit')} behind ${base} and none ahead`
      : `no commits that ${base} lacks`;
  const request = requests.findLast(({ number }) => named.includes(number));
  if (ahead && request)
    return `${counts}; a commit there names ${pullRequestLabel(request)}, so it was probably merged with other changes`;
  return ahead && (remote === 'deleted' || isGone) ? `${counts}; git cannot show that it was merged` : counts;
}

/** A standing in a few words. It is empty if there is nothing to say. */
export const standingText = (standing: BranchStanding, requests: PullRequest[]): string =>
  [remoteText(standing, requests), baseText(standing, requests)].filter(Boolean).join('; ');

/** The same, with its age where it rests on what a remote had. */
export function datedStanding(standing: BranchStanding, requests: PullRequest[], asOf: string): string {
  const text = standingText(standing, requests);
  const isFetched = standing.upstream !== undefined || standing.base?.includes('/');
  return text && isFetched ? `${text} (${asOf})` : text;
}

/** That a branch was merged, and what follows for a reader who is still on it. */
export function mergeLine(branch: string, standing: BranchStanding, isOnIt: boolean): string {
  const { merged, ahead } = standing;
  const base = inline(standing.base ?? '', 100);
  const name = `${isOnIt ? 'The current' : 'Its'} branch, ${inline(branch, 100)},`;
  // It may be only one commit that was picked from it.
  if (merged === 'partly')
    return `${name} was partly merged into ${base}, which lacks ${count(ahead, 'later commit')}. If its pull request is closed, the rest needs a new one.`;
  const advice = ` Commits added to it will not get there: new work needs a fresh branch from ${base}.`;
  return `${name} was merged into ${base}.${isOnIt ? advice : ''}`;
}

/** A merge changes what all the rest means, so it is told before anything else of git's. */
export function mergeLines({ git }: BriefingInput): string[] {
  const { branch, standing, left } = git ?? {};
  return [
    ...(branch && isMerged(standing) ? [mergeLine(branch, standing, true)] : []),
    ...(left && isMerged(left.standing) ? [mergeLine(left.branch, left.standing, false)] : []),
  ];
}

/** The lines of the git section on the current branch, the work's own if that is another, and its pull requests. */
export function standingLines({ git, state, now }: BriefingInput, isBrief: boolean): string[] {
  const { standing, tracking, left, fetchedAt, isItsBranch } = git ?? {};
  const requests = state.pullRequests;
  const asOf = asOfFetch(fetchedAt, now);
  const current = standing
    ? datedStanding(standing, isItsBranch ? requests : [], asOf)
    : tracking && `${trackingText(tracking)} (${asOf})`;
  const other = left && !isMerged(left.standing) && datedStanding(left.standing, requests, asOf);
  const addresses = requests.map(({ url }) => inline(url, 200)).reverse();
  return [
    ...(current ? [`Standing: ${current}.`] : []),
    ...(other ? [`That session's branch, ${inline(left.branch, 100)}: ${other}.`] : []),
    ...(requests.length
      ? [`Opened by this work: ${isBrief ? pullRequestLabels(requests) : listSome(addresses, 3)}`]
      : []),
  ];
}

export function collisionLine({ paths, base, work }: NamedCollision, most: number): string {
  const files = listSome(
    paths.map((path) => inline(path, 120)),
    most,
  );
  return work
    ? `${files}: also changed by the open work ${work.name}, in ${inline(work.root, 200)}`
    : `${files}: also changed on ${inline(base ?? '', 100)} since this work forked from it`;
}

export const collisionsSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Files of this work that may conflict',
    lines: (limit) => input.collisions.slice(0, 5).map((collision) => collisionLine(collision, Math.floor(limit / 75))),
    more: Math.max(0, input.collisions.length - 5),
    rest: 'work',
  });
