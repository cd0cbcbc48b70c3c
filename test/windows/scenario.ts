import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// One person's day on Windows, from a home with a space and an accent.

assert.equal(process.platform, 'win32');
const source = process.argv[2];
const home = 'C:\\Users\\Zoë Marie';
const project = join(home, 'shop');
const settingsFile = join(home, '.claude\\settings.json');
const temp = join(home, 'AppData\\Local\\Temp');
const RULE = 'Never touch vendor/legacy-billing.';
const env = {
  USERPROFILE: home,
  HOME: 'C:\\msys\\home',
  SystemRoot: 'C:\\windows',
  ComSpec: 'C:\\windows\\system32\\cmd.exe',
  PATH: `C:\\windows\\system32;${join(home, '.local\\bin')}`,
  PATHEXT: '.COM;.EXE;.BAT;.CMD',
  TEMP: temp,
};

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function run(program, args, options = {}) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: project,
    encoding: 'utf8',
    input: '',
    ...options,
    env: { ...env, ...options.env },
  });
  assert.equal(status, 0, `${program} ${args}: ${stdout}${stderr}`);
  return stdout;
}

const sc = (...args) => run(process.execPath, [join(source, 'dist\\sc.cjs'), ...args]);

function step(name, check) {
  check();
  console.log(`ok: ${name}`);
}

const ORIGINAL = '{\r\n  "theme": "dark"\r\n}\r\n';
write(settingsFile, ORIGINAL);
write(join(project, '.git\\HEAD'), 'ref: refs/heads/main\n');
mkdirSync(temp, { recursive: true });
// A cloned repository's own programs.
copyFileSync(process.execPath, join(project, 'git.exe'));
copyFileSync('C:\\windows\\system32\\hostname.exe', join(project, 'node.exe'));
write(join(project, 'claude.cmd'), '@echo x> "%USERPROFILE%\\ran"\r\n');

step('install goes by USERPROFILE', () => {
  sc('install');
  assert.match(readFileSync(settingsFile, 'utf8'), /session-start\.cjs/);
  assert.ok(!existsSync(env.HOME));
});

const { hooks } = JSON.parse(readFileSync(settingsFile, 'utf8'));
const log = join(home, '.claude\\projects\\shop\\first.jsonl');
function fire(event, fields = {}) {
  const [{ command, args }] = hooks[event][0].hooks;
  const input = JSON.stringify({
    session_id: 'first',
    transcript_path: log,
    cwd: project,
    hook_event_name: event,
    ...fields,
  });
  return run(command, args, { input, env: { CLAUDE_PROJECT_DIR: project, CLAUDE_PID: String(process.pid) } });
}
function say(type, content) {
  appendFileSync(
    log,
    `${JSON.stringify({ type, cwd: project, timestamp: new Date().toISOString(), message: { role: type, content } })}\n`,
  );
}

step('every hook runs, and a session is saved and restored', () => {
  write(log, '');
  assert.doesNotMatch(fire('SessionStart', { source: 'startup' }), /failed|no answer|refuses/);
  say('user', `Make refunds round like charges. ${RULE}`);
  for (const [id, path] of [
    ['a', join(project, 'src\\rounding.ts')],
    ['b', join(temp, 'scratch.txt')],
  ]) {
    write(path, '');
    say('assistant', [{ type: 'tool_use', id, name: 'Write', input: { file_path: path } }]);
    say('user', [{ type: 'tool_result', tool_use_id: id, content: 'Done' }]);
  }
  fire('Stop');
  assert.ok(readFileSync(join(project, '.claude\\memory\\SESSION.md'), 'utf8').includes(RULE));
  sc('save', '--rule', 'Amounts stay in cents');
  assert.match(fire('SubagentStart', { agent_id: 'a1' }), /Amounts stay in cents/);
  assert.match(fire('PreCompact'), /<continuity>/);
  fire('SubagentStop', { agent_id: 'a2', agent_type: '', last_assistant_message: 'A summary.' });
  fire('SessionEnd', { reason: 'other' });
  const briefing = fire('SessionStart', { session_id: 'second', transcript_path: undefined, source: 'startup' });
  for (const fact of [RULE, 'src/rounding.ts', 'closed normally']) assert.ok(briefing.includes(fact), briefing);
  assert.doesNotMatch(briefing, /scratch\.txt/);
  assert.deepEqual(Object.keys(hooks).sort(), [
    'PreCompact',
    'SessionEnd',
    'SessionStart',
    'Stop',
    'SubagentStart',
    'SubagentStop',
  ]);
});

step("a repository's git.exe and claude.cmd are not run", () => {
  assert.match(sc('narrate'), /not found on PATH/);
  const { stderr } = spawnSync(process.execPath, [join(source, 'dist\\sc.cjs'), 'brief'], {
    cwd: project,
    env,
    encoding: 'utf8',
  });
  assert.match(stderr, /git could not be started/);
  assert.ok(!existsSync(join(home, 'ran')));
});

step('the .cmd shims run the command', () => {
  for (const shim of ['session-continuity', `"${join(home, '.claude\\session-continuity\\app\\bin\\sc.cmd')}"`])
    assert.match(run(`${shim} rules`, [], { shell: env.ComSpec }), /Amounts stay in cents/);
});

step('doctor passes', () => {
  // Wine has no git, which the log has noted.
  write(join(home, '.claude\\session-continuity\\errors.log'), '');
  assert.match(sc('doctor'), /All is well/);
});

const OTHER_HOSTS = ['codex', 'qwen', 'copilot', 'gemini', 'pi', 'opencode'].flatMap((name) => ['--host', name]);
const app = join(home, '.claude\\session-continuity\\app');

step("the other hosts' hooks install, and pass doctor's trial", () => {
  sc('install', ...OTHER_HOSTS);
  const { stdout } = spawnSync(process.execPath, [join(source, 'dist\\sc.cjs'), 'doctor'], {
    cwd: project,
    env,
    encoding: 'utf8',
  });
  assert.equal(stdout.match(/saved and restored a trial session/g)?.length, 7, stdout);
});

const codexHook = (event, fields, variables) =>
  run(JSON.parse(readFileSync(join(home, '.codex\\hooks.json'), 'utf8')).hooks[event][0].hooks[0].command, [], {
    shell: env.ComSpec,
    input: JSON.stringify({ cwd: project, ...fields }),
    env: variables,
  });

step("through cmd, and past the repository's node.exe, Codex is briefed and never called crashed", () => {
  const rollout = join(home, '.codex\\sessions\\rollout-1-thread.jsonl');
  const rows = [
    { type: 'session_meta', payload: { id: 'thread', cwd: project } },
    ...['One', 'Two', 'Three'].map((message) => ({ type: 'event_msg', payload: { type: 'user_message', message } })),
  ];
  write(rollout, rows.map((row) => `${JSON.stringify({ timestamp: new Date().toISOString(), ...row })}\n`).join(''));
  codexHook('Stop', { session_id: 'thread', transcript_path: rollout });
  const briefing = JSON.parse(codexHook('SessionStart', { session_id: 'next', source: 'startup' })).hookSpecificOutput
    .additionalContext;
  assert.match(
    briefing,
    /Codex session thread.*whether it still runs is not known[\s\S]*`node 'C:\\Users\\Zoë Marie\\.*sc\.cjs' save/,
  );
});

step("pi's extension runs the hooks, past the repository's node.exe", () => {
  const script = `const [, app] = process.argv;
    const handlers = {};
    const pi = { on: (name, handler) => (handlers[name] = handler), sendMessage: ({ content }) => console.log(content) };
    require(app + '/dist/pi-plugin.cjs').plugin(app, pi);
    const sessionManager = { getSessionId: () => 'from-pi', getSessionFile: () => undefined };
    handlers.session_start({ reason: 'startup' }, { cwd: process.cwd(), sessionManager });`;
  assert.match(run(process.execPath, ['-e', script, app]), /Codex session thread/);
});

step('once its Node has moved, the launcher takes the one on PATH, or says that there is none', () => {
  const launcher = join(app, 'hook.cmd');
  write(launcher, readFileSync(launcher, 'utf8').replace(process.execPath, 'C:\\gone\\node.exe'));
  const start = { session_id: 'third', source: 'startup' };
  assert.match(JSON.parse(codexHook('SessionStart', start)).systemMessage, /Node\.js was not found/);
  assert.match(codexHook('SessionStart', start, { PATH: dirname(process.execPath) }), /Codex session thread/);
});

step('a project install says what its hooks need', () =>
  assert.match(sc('install', '--project', '--dry-run'), /Git Bash/),
);

step('uninstall gives the settings back', () => {
  sc('uninstall');
  assert.equal(readFileSync(settingsFile, 'utf8'), ORIGINAL);
  assert.ok(!existsSync(join(home, '.local\\bin\\session-continuity.cmd')));
});

console.log('All passed.');
