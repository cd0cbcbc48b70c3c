import { type Agent, begin } from './agent.ts';
import { Sandbox } from './sandbox.ts';

export const LINES = Array.from({ length: 30 }, (_, i) => `line ${i}`);
/** The shared file with some of its lines changed. */
export const changed = (...lines: number[]): string =>
  `${LINES.map((line, i) => (lines.includes(i) ? `${line} changed` : line)).join('\n')}\n`;

/** A project with a bare remote, and a second clone in which the forge and colleagues act. */
export class Forge {
  readonly box = new Sandbox({ files: { 'deploy.sh': changed() } });

  constructor() {
    this.box.git('clone', '-q', '--bare', '.', '../origin.git');
    this.box.git('remote', 'add', 'origin', '../origin.git');
    this.box.git('push', '-qu', 'origin', 'main');
    this.box.git('clone', '-q', '../origin.git', '../forge');
  }

  git(...args: string[]): string {
    return this.box.git('-C', '../forge', ...args);
  }

  /** A colleague's commit to main. */
  advance(file = 'other.ts', content = `${Math.random()}\n`, subject = `Change ${file}`): void {
    this.box.write(`../forge/${file}`, content);
    this.git('add', '-A');
    this.git('commit', '-qm', subject);
    this.git('push', '-q', 'origin', 'main');
  }

  merge(how: 'merge' | 'squash' | 'rebase', branch = 'fix/deploy'): void {
    this.git('fetch', '-q');
    if (how === 'merge') this.git('merge', '-q', '--no-ff', '-m', 'Merge it', `origin/${branch}`);
    else if (how === 'rebase') this.git('cherry-pick', `main..origin/${branch}`);
    else {
      this.git('merge', '-q', '--squash', `origin/${branch}`);
      this.git('commit', '-qm', 'Fix the deploy (#74)');
    }
    this.git('push', '-q', 'origin', 'main');
  }
}

/** The agent commits everything, and its log has what git printed. */
export function commitAs<T extends Agent>(agent: T, subject: string): T {
  agent.box.git('-C', agent.cwd, 'add', '-A');
  return agent.passes(`git commit -am "${subject}"`, agent.box.git('-C', agent.cwd, 'commit', '-m', subject));
}

/** A session that makes two commits on a branch of its own, and is still open. */
export function fixDeploy(box: Sandbox, cwd = '.') {
  box.git('-C', cwd, 'checkout', '-qb', 'fix/deploy');
  const agent = begin(box, { cwd }).prompt('The deploy times out. Fix it.');
  commitAs(agent.edit('deploy.sh', changed(2)), 'Raise the timeout');
  commitAs(agent.edit('retry.ts', 'retry\n'), 'Retry once');
  return agent.reply('Both are committed.').stop();
}
