import { join } from 'node:path';
import * as z from 'zod';
import { type Exchange, ScriptedModel, type Step } from './model.ts';
import { run } from './process.ts';
import { type Sandbox, writeFile } from './sandbox.ts';
import { type Answer, type Call, serve } from './server.ts';

const Part = z.object({
  text: z.string().default(''),
  functionResponse: z.object({ response: z.record(z.string(), z.unknown()) }).optional(),
});
const Content = z.object({ parts: z.array(Part) });
const Body = z.object({ systemInstruction: Content.default({ parts: [] }), contents: z.array(Content) });

/** Google's Gemini API, as far as its CLI uses it. Only the agent's turns are streamed. */
function answerGemini(model: ScriptedModel, { path, body }: Call): Answer {
  if (path.endsWith(':countTokens')) return { json: { totalTokens: 100 } };
  if (!/generateContent$/i.test(path)) return undefined;
  const isTurn = path.endsWith(':streamGenerateContent');
  const { systemInstruction, contents } = Body.parse(body);
  const parts = [systemInstruction, ...contents].flatMap((content) => content.parts);
  const results = parts.flatMap(({ functionResponse: answered }) =>
    answered ? [Object.values(answered.response).join('\n')] : [],
  );
  const text = [...parts.map((part) => part.text), ...results].join('\n');
  const kind = isTurn ? 'turn' : text.includes('<state_snapshot>') ? 'compaction' : 'side';
  const reply = model.answer({ kind, model: path, text, injected: [], results });
  const tokens = reply.tokens ?? 1000;
  const part = 'tool' in reply ? { functionCall: { name: reply.tool, args: reply.input } } : { text: reply.text };
  const response = {
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP', index: 0 }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 20, totalTokenCount: tokens + 20 },
  };
  return isTurn ? { events: [response] } : { json: response };
}

/** Points every `gemini` that starts in the sandbox at a scripted model. */
export async function setUpGemini(box: Sandbox) {
  const model = new ScriptedModel();
  Object.assign(box.env, {
    GEMINI_API_KEY: 'made-up-key',
    GOOGLE_GEMINI_BASE_URL: await serve((call) => answerGemini(model, call)),
    GEMINI_MODEL: 'gemini-2.5-pro',
    GEMINI_CLI_NO_RELAUNCH: 'true',
  });
  writeFile(join(box.home, '.gemini/settings.json'), {
    security: { auth: { selectedType: 'gemini-api-key' } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    tools: { useRipgrep: false },
  });
  writeFile(join(box.home, '.gemini/trustedFolders.json'), { [box.cwd]: 'TRUST_FOLDER' });
  return {
    model,
    /** A whole session of one prompt. */
    once: (prompt: string, steps: Step[] = [], args: string[] = []): Promise<Exchange> =>
      model.during(steps, () => run(box, 'gemini', ...args, '-p', prompt)),
  };
}
