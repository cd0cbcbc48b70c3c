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
const Body = z.object({ contents: z.array(z.object({ parts: z.array(Part) })) });

/** Google's Gemini API, as far as its CLI uses it. Only the agent's turns are streamed. */
function answerGemini(model: ScriptedModel, { path, body }: Call): Answer {
  if (path.endsWith(':countTokens')) return { json: { totalTokens: 100 } };
  if (!/generateContent$/i.test(path)) return undefined;
  const isTurn = path.endsWith(':streamGenerateContent');
  const parts = Body.parse(body).contents.flatMap((content) => content.parts);
  const results = parts.flatMap(({ functionResponse: answered }) =>
    answered ? [Object.values(answered.response).join('\n')] : [],
  );
  const text = [...parts.map((part) => part.text), ...results].join('\n');
  const reply = model.answer({ kind: isTurn ? 'turn' : 'side', text, injected: [], results });
  const part = 'tool' in reply ? { functionCall: { name: reply.tool, args: reply.input } } : { text: reply.text };
  const response = {
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP', index: 0 }],
    usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 20, totalTokenCount: 1020 },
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
    /** A whole session of one prompt. */
    once: (prompt: string, steps: Step[] = [], args: string[] = []): Promise<Exchange> =>
      model.during(steps, () => run(box, 'gemini', ...args, '-p', prompt)),
  };
}
