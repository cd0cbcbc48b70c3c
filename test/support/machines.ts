import { Sandbox } from './sandbox.ts';

/** Two homes, each with a clone of one bare repository. */
export function twoMachines() {
  const desk = new Sandbox();
  const remote = `${desk.dir}/remote.git`;
  desk.git('clone', '-q', '--bare', '.', remote);
  desk.git('remote', 'add', 'origin', remote);
  const laptop = new Sandbox({ git: false, files: {} });
  laptop.git('clone', '-q', remote, '.');
  const git = (line) => desk.git('-C', remote, ...line.split(' '));
  const sent = () => git('log -p --glob=refs/continuity');
  return { desk, laptop, remote, git, sent };
}

export const push = (box) => box.jsonAwaited('push', 'origin', '--yes');
export const pull = (box) => box.jsonAwaited('pull', 'origin', '--yes');
