import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test, vi } from 'vitest';
import { findHost } from '../../src/hosts/registry.ts';
import { eventsIn } from '../adapters/read.ts';
import { claude } from './conformance/claude.ts';
import { codex } from './conformance/codex.ts';
import { copilot } from './conformance/copilot.ts';
import { droid } from './conformance/droid.ts';
import { gemini, qwen } from './conformance/gemini.ts';
import { kilo, opencode } from './conformance/opencode.ts';
import { pi } from './conformance/pi.ts';
import { GATED_FILES, type Move, open, type Player, reached } from './conformance/player.ts';
import { record } from './conformance/record.ts';
import {
  expectOnlyTheirWords,
  expectTheStory,
  FACTS,
  PROMPTS,
  type StepName,
  stepsOf,
  WORDS,
} from './conformance/story.ts';
import type { Step } from './rig/model.ts';
import { attempt } from './rig/process.ts';
import { isPinnedHere, programs } from './rig/programs.ts';
import { CLI, makeSandbox, readFile, type Sandbox, sc } from './rig/sandbox.ts';
import { ApiError } from './rig/server.ts';
import { TIMEOUT, until } from './rig/until.ts';

const PLAYERS = { claude, codex, opencode, copilot, pi, qwen, gemini, kilo, droid };

function stage(box: Sandbox, host: string, player: Player) {
  const { model } = player;
  const logs = () =>
    fastGlob
      .sync(player.logs, { cwd: box.home, absolute: true })
      .sort((a, b) => statSync(a).birthtimeMs - statSync(b).birthtimeMs);
  const log = () =>
    logs().findLast((each) => !each.includes('subagents') && !findHost(host).logs.header(each, true)?.subagent);
  const events = () => (log() ? eventsIn(host, log()) : []);
  const sessionFile = join(box.cwd, '.claude/memory/SESSION.md');
  let turns = 0;

  /** Waits until the log shows what a step has to leave there. */
  const logged = (step: StepName) => vi.waitFor(() => FACTS[step](events()), { timeout: TIMEOUT, interval: 200 });

  async function begin(prompt: string, { before, send = player.send, calls = [], meanwhile }: Move): Promise<void> {
    await before?.();
    model.script.turn.push(...calls);
    await send(prompt);
    await meanwhile?.();
  }

  /** A whole turn. It is over once our hook has saved its last words. `ending` may put those off. */
  async function turn(
    prompt: string,
    move: Move,
    ending = (reply: string): Step => ({ text: reply, tokens: 30_000 }),
  ): Promise<void> {
    const reply = `That was turn ${++turns}.`;
    await begin(prompt, { ...move, calls: [...(move.calls ?? []), ending(reply)] });
    await until(
      () => existsSync(sessionFile) && readFile(sessionFile).includes(reply),
      () => prompt,
    );
    await player.idle();
  }
  return { logs, log, events, logged, begin, turn };
}

/** How each step is played, given the host's own move for it. */
function playbook(box: Sandbox, player: Player, { begin, turn, logged }: ReturnType<typeof stage>) {
  const { model, shell } = player;
  /** Some hosts hold a message or a report back until the turn is over, and then begin another. */
  const onceHeard =
    (words: string) =>
    (reply: string): Step =>
    (request) => {
      if (request.text.includes(words)) return { text: reply };
      model.script.turn.push(onceHeard(words)(reply));
      return { text: 'I have no news yet.' };
    };
  const plays: Partial<Record<StepName, (prompt: string, move: Move) => Promise<unknown>>> = {
    attachment: (prompt, move) =>
      turn(prompt, { ...move, calls: [player.write(join(box.cwd, 'refund.js'), '// Half to even.\n')] }),

    'mid-turn message'(prompt, move) {
      async function meanwhile() {
        await reached(box, 'coupons');
        await player.send(WORDS.aside);
        open(box, 'coupons');
      }
      return turn(prompt, { ...move, calls: [shell('node gate.js coupons')], meanwhile }, onceHeard(WORDS.aside));
    },

    async '! command'() {
      await player.runOwn(WORDS.ownCommand);
      await logged('! command');
    },

    // A host with no move here waits for a command however long it takes.
    'slow check': (prompt, move) =>
      turn(prompt, {
        calls: [shell(WORDS.slowCheck)],
        ...(move.calls ? move : { meanwhile: () => reached(box, 'slow').then(() => open(box, 'slow')) }),
      }),

    subagent(prompt, move) {
      model.isSubagents = ({ text }) => !text.includes(WORDS.request);
      model.script.subagent.push(player.report?.(WORDS.report) ?? WORDS.report);
      return turn(prompt, move, onceHeard(WORDS.report)).finally(() => (model.isSubagents = () => false));
    },

    async 'turn taken back'() {
      await turn(WORDS.takenBack, {});
      await player.takeBack();
    },

    // A client may try again in another way, so the API refuses until the turn has failed.
    async 'API error'(prompt) {
      const fail = () => {
        model.script.turn.push(fail);
        throw new ApiError(WORDS.error);
      };
      await begin(prompt, { calls: [fail], meanwhile: () => logged('API error') });
      await player.idle();
      model.script.turn.length = 0;
    },

    async interruption(prompt) {
      await begin(prompt, { calls: [shell('node gate.js bank')], meanwhile: () => reached(box, 'bank') });
      await player.interrupt();
      await logged('interruption');
      open(box, 'bank');
    },

    async compaction(prompt, move) {
      model.script.compaction.push(...Array(3).fill(`<state_snapshot>${WORDS.summary}</state_snapshot>`));
      await turn(prompt, move);
      await player.compact?.();
      await logged('compaction');
    },

    // On a busy machine Qwen Code can lose the output of a command that exits straight after printing it.
    commit: (prompt) =>
      turn(prompt, { calls: [shell('git add -A'), shell(`git commit -m '${WORDS.commit}' && sleep 0.5`)] }),

    async kill(prompt) {
      await begin(prompt, { calls: [shell(WORDS.running)], meanwhile: () => reached(box, 'last') });
      await logged('kill');
      await player.kill();
    },
  };
  return (step: StepName) => (plays[step] ?? turn)(PROMPTS[step], player.moves[step] ?? {});
}

test.each(Object.keys(PLAYERS).filter(isPinnedHere))('%s tells the whole story', { timeout: 600_000 }, async (host) => {
  const box = await makeSandbox({ ...GATED_FILES, 'package.json': '{ "type": "module" }\n' });
  const player = await PLAYERS[host](box, () => sc(box, 'install', '--host', host));
  const scene = stage(box, host, player);
  const play = playbook(box, player, scene);
  const steps = stepsOf(host);
  for (const step of steps) {
    await play(step);
    if (step !== 'kill') await player.idle();
  }

  const events = scene.events();
  for (const step of steps) FACTS[step](events);
  expectOnlyTheirWords(host, events);

  // The hooks have read the log a turn at a time, and must have come to the same.
  expectTheStory(host, await sc(box, 'brief'));

  const { stdout } = await attempt(box, 'node', CLI, 'doctor');
  expect(stdout).toContain(`✓ ${host} logs`);
  // The two that need a newer Node are not on PATH.
  expect(stdout.includes(`✓ ${host} version`)).toBe(host in programs());

  if (process.env.RECORD) record(box, host, host === 'codex' ? scene.logs() : [scene.log()]);
});
