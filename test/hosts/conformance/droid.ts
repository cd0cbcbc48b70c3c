import { randomUUID } from 'node:crypto';
import { AGENTS } from '../rig/agents.ts';
import { startProcess } from '../rig/process.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { type Install, PLAN, type Player } from './player.ts';
import { WORDS } from './story.ts';

const PROTOCOL = { jsonrpc: '2.0', factoryApiVersion: '1.0.0' };

/** Its terminal needs an account, so this drives it as its own SDK does. */
export async function droid(box: Sandbox, install: Install): Promise<Player> {
  const agent = await AGENTS.droid(box);
  await install();
  const client = startProcess(box, 'droid', [
    'exec',
    '--input-format',
    'stream-jsonrpc',
    '--output-format',
    'stream-jsonrpc',
  ]);
  async function call(method: string, params: object) {
    const id = randomUUID();
    client.send({ ...PROTOCOL, type: 'request', id, method: `droid.${method}`, params });
    const { result, error } = await client.waitFor((lines) => lines.find((line) => line.id === id));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  async function respond(method: string, result: object) {
    const { id } = await client.waitFor((lines) => lines.find((line) => line.method === `droid.${method}`));
    client.send({ ...PROTOCOL, type: 'response', id, result });
  }
  const settings = { modelId: 'custom:mock-0', autonomyLevel: 'high' };
  const { sessionId } = await call('initialize_session', { machineId: 'test', cwd: box.cwd, ...settings });
  let messageId: string | undefined;
  function send(text: string, more = {}) {
    messageId = randomUUID();
    return call('add_user_message', { text, messageId, ...more });
  }
  const state = (lines) =>
    lines.findLast((line) => line.params?.notification?.type === 'droid_working_state_changed')?.params.notification
      .newState;
  const file = { type: 'text', mediaType: 'text/plain', name: 'notes.txt', data: WORDS.attached };
  const questionnaire = `1. [question] ${WORDS.question}\n[topic] Store\n[option] ${WORDS.answer}\n[option] Floats`;
  return {
    ...agent,
    logs: '.factory/sessions/*/*.jsonl',
    send,
    kill: client.kill,
    idle: () => client.waitFor((lines) => state(lines) === 'idle'),
    interrupt: () => call('interrupt_session', {}),
    // A rewind goes on in a copy of the session.
    async takeBack() {
      const fork = await call('execute_rewind', {
        sessionId,
        messageId,
        filesToRestore: [],
        filesToDelete: [],
        forkTitle: 'Again',
      });
      await call('load_session', { sessionId: fork.newSessionId });
    },
    moves: {
      attachment: { send: (prompt) => send(prompt, { files: [file] }) },
      answer: {
        calls: [{ tool: 'AskUser', input: { questionnaire } }],
        meanwhile: () =>
          respond('ask_user', { answers: [{ index: 1, question: WORDS.question, answer: WORDS.answer }] }),
      },
      plan: {
        before: () => call('update_session_settings', { interactionMode: 'spec' }),
        calls: [{ tool: 'ExitSpecMode', input: { title: 'Labels', plan: PLAN } }],
        meanwhile: () => respond('request_permission', { selectedOption: 'proceed_auto_run_high' }),
      },
      compaction: { calls: [{ ...agent.shell('ls'), tokens: agent.full }] },
    },
  };
}
