import { readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { statusLinesFolder } from '../../store/status-lines.ts';
import { isSwitchedOff } from '../../system/enabled.ts';
import { orElse } from '../../system/files.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { runProgram } from '../../system/spawn.ts';
import { statusLineText } from '../../text/status-line.ts';

// The program behind Claude Code's status line. It runs after every reply, so it is a small bundle of its own, which
// reads what the hooks have left for the session. Only where that is missing does it ask the command.

const Payload = z.object({
  session_id: z.string().check(z.regex(/^\w[\w.-]*$/)),
  cwd: z.optional(z.string()),
  workspace: z.optional(z.object({ project_dir: z.optional(z.string()) })),
  context_window: z.catch(z.optional(z.object({ used_percentage: z.number() })), undefined),
});
const Work = z.partial(z.object({ work: z.string(), next: z.string(), failing: z.string() }));

/** Claude Code indents the line, and cuts what does not fit. */
const MARGIN = 4;
const TIME_LIMIT = 5000;

const read = (file: string | number): unknown => parseJson(orElse(() => readFileSync(file, 'utf8'), ''));

function askCommand({ session_id, cwd, workspace }: z.infer<typeof Payload>): unknown {
  const args = [join(__dirname, 'sc.cjs'), 'statusline', '--json'];
  const variables = { CLAUDE_CODE_SESSION_ID: session_id };
  return parseJson(
    runProgram(process.execPath, args, workspace?.project_dir ?? cwd, TIME_LIMIT, variables).stdout ?? '',
  );
}

const payload = isSwitchedOff() ? undefined : tryParse(Payload, read(0));
if (payload) {
  const stored = tryParse(Work, read(join(statusLinesFolder(), `${payload.session_id}.json`)));
  const work = stored ?? tryParse(Work, askCommand(payload));
  const columns = Number(process.env.COLUMNS) - MARGIN || undefined;
  const line = statusLineText({ ...work, used: payload.context_window?.used_percentage }, columns);
  if (line) writeSync(1, `${line}\n`);
}
